name: A how-to question is answered from an article
steps:
  - say: how do I connect to the VPN from home?
  - expect: {source: internal/vpn, card: false}
