include: include-cycle.yaml
steps: []
