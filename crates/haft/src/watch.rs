//! `haft build --watch`.
//!
//! It looks at the times of the files that the items are made from. That finds a texture in any folder, on any kind of
//! disk, however an editor saves it.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use haft_forge::Output;

use crate::build::{Arguments, jobs, once};
use crate::{Outcome, complain};

const INTERVAL: Duration = Duration::from_millis(250);

/// Runs until it is interrupted.
pub fn run(arguments: &Arguments) -> Outcome {
    let mut force = arguments.force;
    loop {
        let mut seen = snapshot(arguments);
        _ = once(arguments, std::mem::take(&mut force)).inspect_err(complain);
        eprintln!("Watching for changes. Press Ctrl-C to stop.");
        // An exporter takes a while to write, so wait for a change and then for quiet.
        let mut has_changed = || {
            std::thread::sleep(INTERVAL);
            let now = snapshot(arguments);
            std::mem::replace(&mut seen, now.clone()) != now
        };
        while !has_changed() {}
        while has_changed() {}
    }
}

fn snapshot(arguments: &Arguments) -> Vec<(PathBuf, Option<(u64, SystemTime)>)> {
    let output = Output::new(&arguments.out);
    let inputs = |(path, spec): crate::build::Job| {
        spec.map(|spec| output.inputs(&spec)).unwrap_or_default().into_iter().chain([path])
    };
    let stamped = |path: PathBuf| {
        let stamp = path.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
        (path, stamp)
    };
    jobs(arguments).into_iter().flat_map(inputs).map(stamped).collect()
}
