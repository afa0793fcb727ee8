"""The two deciders, which turn what a person wrote into a decision."""
