//! A blade and its scabbard.

use glam::{Affine3A, Vec3};
use haft_core::{Place, Side, StanceUse};

use crate::armed::Armed;

fn scabbard(armed: &Armed) -> Affine3A {
    let props = armed.stage.wielder.latest().props();
    props.iter().find(|prop| prop.item.name == "sabre.scabbard" && prop.is_shown).unwrap().transform.to_affine()
}

#[test]
fn a_blade_leaves_and_returns_along_its_own_curve_and_the_scabbard_stays() {
    for stance in [StanceUse::Auto, StanceUse::Never] {
        let mut armed = Armed::idle("sabre", Place::Stowed);
        armed.stage.loadout.action.stance = stance;
        let (home, idle) = (scabbard(&armed), armed.clip("idle", 0.0));
        let sheath = armed.stage.library.get("sabre").unwrap().item.sheath.unwrap();
        let curve = Vec::from_iter(
            (0..=200).map(|step| sheath.scabbard_from_item(step as f32 / -200.0).transform_point3(sheath.mouth)),
        );
        for place in [Place::Drawn, Place::Stowed] {
            armed.stage.loadout.put(armed.id, place);
            let mut frames_partly_out = 0;
            for frame in 0..120 {
                armed.step(&idle);
                let scabbard_from_item = scabbard(&armed).inverse() * armed.item();
                let [hilt, tip] = [curve[0], curve[190]].map(|point| scabbard_from_item.transform_point3(point));
                let off_curve = |point: Vec3| curve.iter().map(|it| it.distance(point)).fold(f32::MAX, f32::min);
                // Until it is clear, the hilt is on its way from the mouth, and is less than a blade's length from it.
                let out = hilt.distance(sheath.mouth);
                let is_partly_out = (0.01..0.6).contains(&out) && (hilt - sheath.mouth).y < -0.95 * out;
                assert!(!is_partly_out || off_curve(tip) < 0.003, "{stance:?}, frame {frame}: {}", off_curve(tip));
                frames_partly_out += usize::from(is_partly_out);
            }
            assert!(frames_partly_out >= 3 && scabbard(&armed).abs_diff_eq(home, 0.01), "{stance:?} {place:?}");
            assert_eq!(armed.gap(Side::Right, 0) < 0.07, place == Place::Drawn);
        }
        assert!(armed.item().abs_diff_eq(home, 1e-4));
    }
}

#[test]
fn the_hand_stays_on_the_hilt_all_the_way_out() {
    let mut armed = Armed::idle("sabre", Place::Stowed);
    let idle = armed.clip("idle", 0.0);
    armed.stage.loadout.put(armed.id, Place::Drawn);
    for frame in 0..120 {
        let stride = armed.step(&idle);
        assert!(stride < 0.09, "frame {frame}: {stride} m");
        assert!(armed.stage.events.is_empty() || armed.gap(Side::Right, 0) < 0.08, "frame {frame}");
    }
}
