name: Documents
