//! What the runtime costs on one core: `cargo bench`.
//!
//! A crowd of mannequins each hold a bow, draw it with the other hand, and wear a sword and a quiver. The engine's own
//! work, which is to animate them, is not timed. They are posed twice: by the parts alone, for an engine that has its own
//! IK and knows where its joints are, and then by a `Carrier`, which does both.

use std::alloc::System;
use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use glam::{Affine3A, Vec3};
use haft_core::{Action, Archery, Carrier, Fit, Hold, Item, Local, Place, Rig, RigFile, Side};
use haft_forge::{Quality, Spec};
use haft_io::Character;
use haft_samples::Physique;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CROWD: usize = 1000;
const FRAMES: usize = 300;

struct Archer {
    pose: Vec<Local>,
    /// The bow's wrist, the drawing wrist, and the joints that the two stowed items follow.
    joints: [Affine3A; 4],
    archery: Archery,
}

/// Milliseconds.
fn median_time(runs: usize, mut job: impl FnMut()) -> f64 {
    let mut times = Vec::with_capacity(runs);
    for _ in 0..runs {
        let start = Instant::now();
        job();
        times.push(start.elapsed());
    }
    times.sort_unstable();
    1e3 * times[runs / 2].as_secs_f64()
}

fn time_frames(by: &str, mut frame: impl FnMut()) {
    let mut allocations = 0;
    let time = median_time(FRAMES, || {
        let region = Region::new(ALLOCATOR);
        frame();
        allocations += region.change().allocations + region.change().reallocations;
    });
    println!("{CROWD} archers, by {by}: {time:.3} ms a frame, with {allocations} allocations in {FRAMES} frames");
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    haft_samples::write_set(folder.path())?;
    std::fs::write(folder.path().join("human.glb"), haft_samples::mannequin(Physique::Human))?;
    let character = Character::read(&folder.path().join("human.glb"))?;
    let mut items = Vec::<Item>::new();
    for name in ["bow", "sword", "axe", "pistol", "tome"] {
        let mut spec = Spec::load(&folder.path().join(format!("{name}.haft.toml")))?;
        spec.quality = Quality::Draft;
        items.push(haft_forge::build(&spec, |_| {})?.report.item);
    }

    let find_anatomy = || Rig::new(&character.joints, &character.skin, &RigFile::default());
    println!("finding and measuring a rig: {:.1} ms", median_time(9, || drop(black_box(find_anatomy()))));
    let rig = Arc::new(find_anatomy()?);
    for item in &items {
        let (hand, hold) = (rig.hand(Side::Right)?, Hold::of(item, 0).ok_or("no grip")?);
        println!(
            "solving a grip on the {}: {:.2} ms",
            item.name,
            median_time(51, || drop(black_box(hand.grasp(&hold, 1.0))))
        );
    }

    let (bow, quiver) = (&items[0], items[0].quiver.as_deref().ok_or("no quiver")?);
    let on_bow = rig.hand(Side::Left)?.grasp(&Hold::of(bow, 0).ok_or("no grip")?, 1.0);
    let on_string = rig.hand(Side::Right)?.grasp(&Hold::string(), 1.0);
    let stowed: Vec<_> = rig.stow(&[&items[1], quiver], Side::Right)?.into_iter().flatten().collect();
    let (shape, archery) = bow.bow.zip(Archery::new(bow, &on_bow, Side::Left)).ok_or("no bow")?;
    let draw = character.clips.iter().find(|clip| clip.name == "draw").ok_or("no clip")?;
    let archer = |index: usize| {
        let mut pose = character.node_pose.clone();
        draw.sample(index as f32 / CROWD as f32, &mut pose);
        let joints = [on_bow.item().joint(), on_string.item().joint(), stowed[0].joint(), stowed[1].joint()];
        Archer { joints: joints.map(|joint| rig.model_from_joint(&pose, joint)), pose, archery }
    };
    let mut crowd: Vec<_> = (0..CROWD).map(archer).collect();

    time_frames("the parts", || {
        for Archer { pose, joints, archery } in &mut crowd {
            on_bow.apply(pose, 1.0);
            on_string.apply(pose, 1.0);
            let model_from_bow = on_bow.item().model_from_item(joints[0]);
            let fingers = Vec3::from(on_string.item().model_from_item(joints[1]).translation);
            let bent = archery.update(Some(model_from_bow.inverse().transform_point3(fingers)), 1.0 / 60.0);
            black_box((model_from_bow, shape.skin(&bent), archery.arrow(), &pose));
            black_box([0, 1].map(|item| stowed[item].model_from_item(joints[2 + item], 0.0)));
        }
    });

    let fit = |item: &Item| Arc::new(Fit::new(rig.clone(), Arc::new(item.clone())));
    let (mut carrier, mut action) = (Carrier::new(rig.clone()), Action::default());
    carrier.carry(&[(fit(bow), Place::Drawn), (fit(&items[1]), Place::Stowed)], Side::Right);
    action.is_string_held = true;
    // The first frame solves the grasps, which the rest share.
    carrier.place(&mut character.node_pose.clone(), &action, 0.0);
    let mut carriers = vec![carrier; CROWD];
    time_frames("a carrier", || {
        for (carrier, Archer { pose, .. }) in carriers.iter_mut().zip(&mut crowd) {
            carrier.place(pose, &action, 1.0 / 60.0);
            Side::BOTH.into_iter().for_each(|side| carrier.close_fingers(pose, side));
        }
    });
    Ok(())
}
