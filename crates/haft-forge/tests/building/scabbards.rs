//! Scabbards that are made to fit, and those that an artist made.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use haft_core::Item;
use haft_io::Model;

use crate::bench::{Bench, IN_PLACE, Made};
use crate::shapes::*;

const KEEP: &str = "mesh = 'keep'\n";

/// A blade or its sheath, from a height of 0.08, whose far end has fallen back by `curve` metres.
fn curved(curve: f32, length: f32, half_size: Vec2) -> haft_io::Part {
    let ring = |step: u8| {
        let along = f32::from(step) * length / 30.0;
        (vec3(0.0, 0.08 + along, -curve * (along / 0.75).powi(2)), half_size)
    };
    let end = (ring(30).0, Vec2::ZERO);
    tube(&Vec::from_iter((0..=30).map(ring).chain([end])), 12)
}

fn sabre(curve: f32) -> Model {
    let guard = block(vec3(-0.012, 0.065, -0.05), vec3(0.012, 0.08, 0.05));
    let parts = [rod([-0.07, 0.07], 0.013, 0.016), guard, curved(curve, 0.75, Vec2::new(0.003, 0.016))];
    painted(parts.map(|part| (part, STEEL)))
}

fn scabbard_of(bench: &Bench, item: &Item) -> Vec<[Vec3; 3]> {
    let model = haft_io::read(&bench.path("out").join(&item.scabbard.as_ref().unwrap().files.model)).unwrap().model;
    let corners =
        |part: &haft_io::Part| Vec::from_iter(part.triangles.iter().map(|it| it.map(|at| part.positions[at as usize])));
    model.parts.iter().flat_map(corners).collect()
}

/// The most corners of the blade that are outside the scabbard's outline, below its mouth, on the way out.
fn showing(made: &Made, scabbard: &[[Vec3; 3]]) -> usize {
    let sheath = made.report.item.sheath.unwrap();
    let is_covered = |point: Vec3| {
        scabbard.iter().any(|triangle| {
            let [a, b, c] = triangle.map(Vec3Swizzles::yz);
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point.yz() - from));
            sides.iter().all(|&side| side > -1e-9) != sides.iter().all(|&side| side < 1e-9)
        })
    };
    let at = |step: u8| {
        let moved =
            made.vertices().map(|point| sheath.scabbard_from_item(f32::from(step) / 10.0).transform_point3(point));
        moved.filter(|point| point.y > sheath.mouth.y + 0.005 && (step == 10 || !is_covered(*point))).count()
    };
    (0..=10).map(at).max().unwrap()
}

#[test]
fn a_made_scabbard_hides_its_blade_all_the_way_out_and_is_no_wider_than_that_needs() {
    for curve in [0.0, 0.12] {
        let bench = Bench::with(&sabre(curve));
        let made = bench.blade(&format!("{IN_PLACE}{KEEP}scabbard = true")).unwrap();
        let (item, scabbard) = (&made.report.item, scabbard_of(&bench, &made.report.item));
        assert!(showing(&made, &scabbard) == 0 && made.report.warnings.is_empty(), "{curve}");
        assert!(item.scabbard.as_ref().unwrap().levels.last().unwrap().triangles < 1000);
        let sheath = item.sheath.unwrap();
        assert!(
            (0.08..0.095).contains(&sheath.mouth.y) && (sheath.curvature == Vec3::ZERO) == (curve == 0.0),
            "{sheath:?}"
        );
        let near_mouth = scabbard.as_flattened().iter().filter(|corner| corner.y < 0.12);
        assert!(near_mouth.map(|corner| corner.z.abs()).fold(0.0, f32::max) < 0.028, "{curve}");
    }
}

#[test]
fn an_artists_scabbard_is_put_round_the_blade_wherever_it_lay() {
    let scabbard = || painted([(curved(0.12, 0.77, Vec2::new(0.009, 0.023)), LEATHER)]);
    for model in [scabbard(), moved(scabbard(), askew(4))] {
        let bench = Bench::with(&sabre(0.12));
        bench.add_model("sheath.glb", &model);
        let made =
            bench.blade(&format!("{IN_PLACE}{KEEP}scabbard = {{ source = 'sheath.glb', mesh = 'keep' }}")).unwrap();
        assert_eq!(made.report.warnings, [""; 0]);
        assert_eq!(showing(&made, &scabbard_of(&bench, &made.report.item)), 0);
    }
}

#[test]
fn a_scabbard_that_does_not_fit_is_reported_and_one_for_an_axe_is_refused() {
    let bench = Bench::with(&sabre(0.12));
    bench.add_model("sheath.glb", &painted([(curved(0.0, 0.77, Vec2::new(0.005, 0.012)), LEATHER)]));
    let made = bench.blade(&format!("{IN_PLACE}{KEEP}scabbard = {{ source = 'sheath.glb', mesh = 'keep' }}")).unwrap();
    assert!(made.report.warnings.iter().any(|warning| warning.contains("shows through")), "{:?}", made.report.warnings);
    let refusal = bench.build_nodes(&axe(), "hafted", "scabbard = true").err().unwrap();
    assert!(refusal.to_string().contains("only a blade or a gun has `scabbard`"));
}
