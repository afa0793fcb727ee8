name: Opening hours come from the article
steps:
  - say: what are your opening hours?
  - expect: {source: opening-hours, says: Monday to Friday}
