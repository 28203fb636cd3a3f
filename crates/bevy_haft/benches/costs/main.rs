//! What the plugin costs, beside Bevy's own work in the same run: `cargo bench -p bevy_haft [-- crowd | field | arrivals | pass]`.

mod arrivals;
mod crowd;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/plugin/game.rs"]
mod game;
mod pass;

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, measure) in [
        ("crowd", crowd::measure as fn()),
        ("field", crowd::measure_field),
        ("arrivals", arrivals::measure),
        ("pass", pass::measure),
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure();
        }
    }
}

/// Milliseconds.
fn median(times: impl IntoIterator<Item = std::time::Duration>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_unstable();
    1e3 * times[times.len() / 2].as_secs_f64()
}
