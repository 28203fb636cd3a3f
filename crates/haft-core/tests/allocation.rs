//! No frame allocates. The count is of the whole process, so this is a program of one test.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "runtime/body.rs"]
mod body;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "runtime/items.rs"]
mod items;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "runtime/stage.rs"]
mod stage;

use std::alloc::System;
use std::sync::Arc;

use haft_core::{Aim, Carrier, Detail, Fit, Place, RigFile, Side, Work};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use self::body::Body;
use self::stage::{Stage, TICK};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn allocations(job: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    job();
    region.change().allocations + region.change().reallocations
}

/// The human with both hands hung from nothing, as in virtual reality.
fn hands_alone() -> Body {
    let is_wrist = |name: &str| ["RightHand", "LeftHand"].contains(&name);
    Body::human()
        .rerigged(|joints, _| joints.iter_mut().filter(|it| is_wrist(&it.name)).for_each(|it| it.parent = None))
}

#[test]
fn no_frame_allocates() {
    with_or_without_arms_and_a_torso();
    in_a_shot_a_reload_a_swing_or_a_pick_up();
}

fn in_a_shot_a_reload_a_swing_or_a_pick_up() {
    for name in ["carbine", "flail", "sabre", "lantern"] {
        let mut stage = Stage::with(Body::human().rig(), items::everything());
        stage.run(1, None);
        let id = stage.loadout.pick_up(name, glam::Vec3::Z * 0.4, glam::Quat::IDENTITY);
        stage.loadout.mount("scope", id, "top_rail");
        for place in [Place::Drawn, Place::Drawn, Place::Stowed] {
            stage.loadout.put(id, place);
            stage.controls(id).fire();
            stage.controls(id).reload(1.0);
            stage.run(0, None);
            let count = allocations(|| {
                for _ in 0..120 {
                    stage.wielder.equip(&stage.loadout, &stage.library);
                    stage.wielder.update(|joint| stage.pose[joint], TICK, Detail::FULL).apply(&mut stage.pose);
                }
            });
            assert_eq!(count, 0, "{name}");
        }
    }
}

fn with_or_without_arms_and_a_torso() {
    for (body, has_arms) in [(Body::human(), true), (hands_alone(), false)] {
        let rig = Arc::new(body.try_rig(&RigFile::default()).unwrap());
        assert_eq!([rig.arm(Side::Left).is_ok(), rig.torso().is_ok()], [has_arms; 2]);
        let mut stage = Stage::new(body.rig());
        let ids = ["blade", "staff", "bow", "gun"].map(|name| stage.loadout.add(name, Place::Stowed));
        for (id, name) in ids.into_iter().zip(["blade", "staff", "bow", "gun"]) {
            ids.into_iter().for_each(|it| stage.loadout.put(it, if it == id { Place::Drawn } else { Place::Stowed }));
            let mut carrier = Carrier::new(rig.clone());
            let fit = Fit::new(rig.clone(), stage.library.get(name).unwrap().item.clone());
            carrier.carry(&[(Arc::new(fit), Place::Drawn)], Side::Right);
            for is_acting in [false, true, false] {
                (stage.loadout.action.is_string_held, stage.loadout.action.is_casting) = (is_acting, is_acting);
                stage.loadout.action.aim = is_acting.then_some(Aim::At(glam::Vec3::ONE));
                stage.wielder.equip(&stage.loadout, &stage.library);
                stage.library.take_work().into_iter().for_each(Work::run);
                // A carrier solves its grasps when it first wants them.
                carrier.place(&mut body.reference(), &stage.loadout.action, TICK);
                let mut pose = body.reference();
                let count = allocations(|| {
                    for _ in 0..90 {
                        stage.wielder.equip(&stage.loadout, &stage.library);
                        stage.wielder.update(|joint| stage.pose[joint], TICK, Detail::FULL).apply(&mut stage.pose);
                        carrier.place(&mut pose, &stage.loadout.action, TICK);
                    }
                });
                assert_eq!(count, 0, "{name}, with arms: {has_arms}");
            }
        }
    }
}
