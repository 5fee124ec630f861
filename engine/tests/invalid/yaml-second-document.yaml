steps: []
---
steps: []
