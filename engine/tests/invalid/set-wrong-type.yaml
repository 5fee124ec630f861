# flags: --set settle=5
params: {settle: 1s}
