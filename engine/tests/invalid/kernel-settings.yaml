kernels:
  a: {builtin: empty, defines: {N: 1}}
  b: {code: "__global__ void b() {}", defines: [N]}
  c: {code: "__global__ void c() {}", defines: {N-1: 1}}
  d: {code: "__global__ void d() {}", defines: {N: "1\n#error"}}
  e: {code: "__global__ void e() {}", options: -O1 -g}
  f: {code: "__global__ void f() {}", options: [-I]}
  g: {code: "__global__ void g() {}", options: {amd: [-O1]}}
steps:
  - let: {size: pid}
  - load_module: {name: m, code: "__global__ void h() {}", defines: {N: size}}
