name: Shop
burst_wait: 0 seconds
models: {embeddings: none}
teams:
  support: {desk: "slack:C0SUPPORT"}
  finance: {desk: "telegram:-1001", approvers: ["telegram:7"]}
