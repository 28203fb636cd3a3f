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
            let mut way_out = Vec::from_iter((0..120).map(|_| {
                armed.step(&idle);
                [curve[0], curve[190]].map(|point| (scabbard(&armed).inverse() * armed.item()).transform_point3(point))
            }));
            if place == Place::Stowed {
                way_out.reverse();
            }
            let out = |hilt: Vec3| hilt.distance(sheath.mouth);
            let inside =
                way_out.iter().skip_while(|[hilt, _]| out(*hilt) < 0.01).take_while(|[hilt, _]| out(*hilt) < 0.6);
            assert!(
                inside.clone().all(|[_, tip]| curve.iter().any(|point| point.distance(*tip) < 0.003)),
                "{stance:?}"
            );
            assert!(inside.count() >= 3 && scabbard(&armed).abs_diff_eq(home, 0.01), "{stance:?} {place:?}");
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
