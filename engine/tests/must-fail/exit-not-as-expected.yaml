description: A clean exit fails where another code is expected.
expect_exit: {code: 3}
steps:
  - sync_device
