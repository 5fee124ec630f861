# flags: --set lane=5
params: {lanes: 4}
