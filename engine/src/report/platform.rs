//! What the reports say about where cases ran.

use crate::api::dotted;
use crate::outcome::Invocation;

/// The platforms that some invocations ran on, in the order of each one's first.
pub struct Platforms<'a> {
    pub all: Vec<Platform<'a>>,
    /// For each invocation, a position in `all`.
    pub of_invocation: Vec<usize>,
}

pub struct Platform<'a> {
    pub name: String,
    /// At least one.
    pub invocations: Vec<&'a Invocation>,
}

impl<'a> Platforms<'a> {
    pub fn of(invocations: &'a [Invocation]) -> Self {
        let (mut all, mut of_invocation) = (Vec::<Platform>::new(), Vec::new());
        for invocation in invocations {
            let name = invocation.platform();
            let position = all.iter().position(|platform| platform.name == name).unwrap_or_else(|| {
                all.push(Platform { name, invocations: Vec::new() });
                all.len() - 1
            });
            all[position].invocations.push(invocation);
            of_invocation.push(position);
        }
        Self { all, of_invocation }
    }
}

/// `2 × NVIDIA H100 (sm_90)`.
pub fn devices(invocation: &Invocation) -> String {
    let kinds = invocation.devices.chunk_by(|left, right| left.name == right.name && left.arch == right.arch);
    let devices = kinds.map(|alike| match alike.len() {
        1 => format!("{} ({})", alike[0].name, alike[0].arch),
        count => format!("{count} × {} ({})", alike[0].name, alike[0].arch),
    });
    devices.collect::<Vec<_>>().join(", ")
}

/// What it takes to repeat a run. JUnit has these as properties, so their names are an interface.
pub fn facts(invocation: &Invocation) -> Vec<(&'static str, String)> {
    let (version, request) = (invocation.runtime_version, &invocation.request);
    let devices: Vec<_> =
        invocation.devices.iter().map(|device| format!("{} ({})", device.name, device.arch)).collect();
    let mut facts = vec![
        ("backend", invocation.backend.to_string()),
        ("runtime_version", dotted(version)),
        ("libraries", invocation.libraries.join(", ")),
        ("devices", devices.join(", ")),
        ("host", invocation.host.clone()),
        ("os", invocation.os.clone()),
        ("runner_version", invocation.runner_version.clone()),
        ("seed", invocation.seed.to_string()),
    ];
    facts.extend(invocation.simulated.then(|| ("simulated", true.to_string())));
    facts.extend(request.label.clone().map(|label| ("label", label)));
    facts.extend(request.shard.map(|shard| ("shard", shard.to_string())));
    facts
}
