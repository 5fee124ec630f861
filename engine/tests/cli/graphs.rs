//! Graphs of random shapes, on `cpu` and under `races`, against which node can reach which.

use std::collections::BTreeSet;

use crate::support::{Finish, Folder};

const NODES: usize = 9;

/// For each node, those that it depends on. They all come before it.
fn random_edges(random: &mut fastrand::Rng) -> Vec<Vec<usize>> {
    (0..NODES).map(|node| (0..node).filter(|_| random.u8(..4) == 0).collect()).collect()
}

fn ancestors(edges: &[Vec<usize>], node: usize) -> BTreeSet<usize> {
    edges[node].iter().flat_map(|&parent| ancestors(edges, parent).into_iter().chain([parent])).collect()
}

/// The nodes are made in a random order, and get their edges afterwards.
fn scenario(random: &mut fastrand::Rng, edges: &[Vec<usize>], node: impl Fn(usize) -> String) -> String {
    let mut order = Vec::from_iter(0..NODES);
    random.shuffle(&mut order);
    let mut steps = vec!["fill: {buffer: bytes, value: 0}".to_owned(), "hipGraphCreate: [g, 0]".to_owned()];
    steps.extend(order.into_iter().map(|it| format!("hipGraphAddNode: [n{it}, g, [], 0, {}]", node(it))));
    for (to, parents) in edges.iter().enumerate() {
        steps.extend(
            parents.iter().map(|from| format!("hipGraphAddDependencies: [g, [n{from}], [n{to}], 1]")),
        );
    }
    let launch = "hipGraphLaunch: [x, s]";
    steps
        .extend(["hipGraphInstantiate: [x, g, null, null, 0]", launch, launch, "sync: s"].map(str::to_owned));
    format!(
        "streams: [s]\nbuffers: {{bytes: {{size: 16, memory: mapped}}}}\nsteps:\n  - {}\n",
        steps.join("\n  - ")
    )
}

#[test]
fn each_node_runs_once_a_launch_and_after_its_ancestors() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for number in 0..12 {
        let edges = random_edges(&mut random);
        // The pause lets a node that starts too early get ahead.
        let node = |node| {
            let are_done =
                ancestors(&edges, node).into_iter().map(|it| format!("assert: c{it} == c{node} + 1, "));
            let steps = format!("{}sleep: 3ms, increment: c{node}", String::from_iter(are_done));
            format!("{{type: hipGraphNodeTypeHost, host: {{fn: {{steps: [{steps}]}}}}}}")
        };
        let names = Vec::from_iter((0..NODES).map(|it| format!("c{it}")));
        let ending =
            format!("  - assert: [{} == 2]\ncounters: [{}]", names.join(" == 2, "), names.join(", "));
        folder.write(&format!("{number}.yaml"), scenario(&mut random, &edges, node) + &ending);
    }
    folder.on_cpu("run .").finish().exits(0).says("12 passed");
}

#[test]
fn two_nodes_race_exactly_if_neither_can_reach_the_other() {
    let (folder, mut random, mut racy) = (Folder::new(), fastrand::Rng::with_seed(2), BTreeSet::new());
    for number in 0..40 {
        let (edges, later) = (random_edges(&mut random), random.usize(NODES / 2..NODES));
        let earlier = random.usize(..later);
        let node = |node| {
            let fill = format!(
                "dst: bytes + {}, elementSize: 1, width: 1, height: 1",
                if node == later { earlier } else { node }
            );
            format!("{{type: hipGraphNodeTypeMemset, memset: {{{fill}}}}}")
        };
        folder.write(&format!("graph{number}.yaml"), scenario(&mut random, &edges, node));
        racy.extend((!ancestors(&edges, later).contains(&earlier)).then(|| format!("graph{number}")));
    }
    assert!((10..=30).contains(&racy.len()), "{racy:?}");
    let said =
        folder.on_cpu("races .").finish().says(&format!("40 cases: {} errors, 0 warnings\n", racy.len()));
    let named = said.stdout.lines().filter(|line| line.starts_with("graph"));
    assert_eq!(named.map(str::to_owned).collect::<BTreeSet<_>>(), racy);
}

#[test]
fn a_drawing_has_each_node_and_edge() {
    let folder = Folder::new();
    let steps = format!(
        "steps:
  - hipGraphCreate: [inner, 0]
  - hipGraphAddHostNode: [calls, inner, [], 0, {{fn: {{steps: []}}}}]
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [first, g, [], 0]
  - hipGraphAddChildGraphNode: [second, g, [first], 1, inner]
  - hipGraphDebugDotPrint: [g, '{}', 0]",
        folder.path("graph.dot").display()
    );
    folder.write("case.yaml", steps);
    folder.on_cpu("run case.yaml --allow-path .").finish().exits(0);
    let expected = r#"digraph dot {
subgraph cluster_0 {
label="graph_0"
"graph_0_node_0"[label="0\nEMPTY"];
"graph_0_node_1"[label="1\ngraph_1"];
"graph_0_node_0" -> "graph_0_node_1";
}
subgraph cluster_1 {
label="graph_1"
"graph_1_node_0"[label="0\nHOST"];
}
}
"#;
    assert_eq!(folder.read("graph.dot"), expected);
}
