//! Evidence from outside a model's shape: how it lies in its file, what its parts are called, and how its pack lies.

use glam::{Affine3A, Vec3};
use haft_core::Kind;

use super::axes::Axes;
use super::cloud::Cloud;
use super::signs::LEAST_SIZE;
use crate::geometry::numbers::mean;
use crate::geometry::source::Source;
use crate::spec::{Spec, words_in};

/// The odds, for and against, of a tip that points up in the file. Some programs have +Z up, so that counts a little.
const FILED_UPRIGHT: Vec3 = Vec3::new(0.0, 1.2, 0.3);
/// The same, for a shield's face. glTF has the front of a model towards +Z.
const FILED_FACING: Vec3 = Vec3::new(0.0, 0.3, 0.6);
/// The same, for each axis that lies as the spec says is likely.
const AS_LIKELY: f32 = 1.5;
/// The same, where every named part lies where its name says.
const AS_NAMED: f32 = 2.0;
/// A share of the model's extent. A named part this far from the middle has its full say.
const CLEARLY_ASIDE: f32 = 0.15;

/// Words for parts, and the way in the item frame that such a part lies from the middle.
fn telling_words(kind: Kind) -> &'static [(&'static str, Vec3)] {
    match kind {
        Kind::Gun => &[
            ("barrel muzzle suppressor silencer handguard forend foregrip pump prod", Vec3::Z),
            ("stock butt buttstock", Vec3::NEG_Z),
            ("scope sight sights optic slide", Vec3::Y),
            ("grip trigger magazine mag", Vec3::NEG_Y),
        ],
        Kind::Blade | Kind::Hafted | Kind::Staff => {
            &[("blade head", Vec3::Y), ("hilt handle grip pommel guard crossguard", Vec3::NEG_Y)]
        }
        Kind::Shield => &[("boss emblem crest front", Vec3::Z), ("handle grip strap straps back", Vec3::NEG_Z)],
        Kind::Arrow => &[("head arrowhead tip point", Vec3::Y), ("feather feathers fletching nock", Vec3::NEG_Y)],
        _ => &[],
    }
}

pub struct Hints<'a> {
    spec: &'a Spec,
    /// For each sort of named part: the way that it should lie in the item frame, and where it is in the cloud.
    named: Vec<(Vec3, Vec3)>,
    /// Centred on the origin.
    cloud: &'a Cloud,
}

impl<'a> Hints<'a> {
    pub fn new(source: &Source, spec: &'a Spec, cloud: &'a Cloud, cloud_from_source: Affine3A) -> Self {
        let place = |&(words, way): &(&str, Vec3)| {
            let centre = centre_of_parts_called(source, words)?;
            Some((way, cloud_from_source.transform_point3(centre)))
        };
        Self { spec, named: telling_words(spec.kind).iter().filter_map(place).collect(), cloud }
    }

    pub fn odds(&self, axes: Axes) -> f32 {
        let facing = if self.spec.kind == Kind::Shield { FILED_FACING } else { Vec3::ZERO };
        let filed = FILED_UPRIGHT.dot(axes.tip) + facing.dot(axes.side);
        let likely = [(self.spec.likely.tip, axes.tip), (self.spec.likely.side, axes.side)];
        let as_likely: f32 =
            likely.iter().filter_map(|(stated, axis)| Some(axis.dot((*stated)?.vector().normalize()))).sum();
        filed + AS_LIKELY * as_likely + AS_NAMED * self.agreement_with_names(axes)
    }

    /// From -1 to 1. A word that names the whole model lies at its middle, and so says nothing.
    fn agreement_with_names(&self, axes: Axes) -> f32 {
        mean(self.named.iter().map(|&(way_in_item, place)| {
            let way = axes.source_from_item() * way_in_item;
            (place.dot(way) / (CLEARLY_ASIDE * self.cloud.extent(way)).max(LEAST_SIZE)).clamp(-1.0, 1.0)
        }))
    }
}

/// By area, of the parts that have any of some `words` in the name of a node, a mesh or their material.
fn centre_of_parts_called(source: &Source, words: &str) -> Option<Vec3> {
    let is_telling = |name: &String| words_in(name).iter().any(|word| words.split(' ').any(|telling| telling == word));
    let (model, shape) = (&source.model, &source.shape);
    let is_called = Vec::from_iter(
        model.parts.iter().map(|it| it.names.iter().chain([&model.materials[it.material].name]).any(is_telling)),
    );
    let triangles = (0..shape.triangles.len()).filter(|&triangle| is_called[source.origins[triangle].part as usize]);
    let weighted = triangles.map(|triangle| {
        let middle = shape.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        (middle.extend(1.0) * shape.area_vector(triangle).length()).as_dvec4()
    });
    let sum: glam::DVec4 = weighted.sum();
    (sum.w > 0.0).then(|| (sum.truncate() / sum.w).as_vec3())
}
