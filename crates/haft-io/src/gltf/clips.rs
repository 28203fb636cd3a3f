//! A glTF file's animations of its nodes.

use glam::{Quat, Vec3, Vec4};

use super::document::Animation;
use super::{Gltf, entry};
use crate::error::Fault;
use crate::{Clip, Track};

impl Gltf<'_> {
    pub(super) fn clips(&self) -> impl Iterator<Item = Result<Clip, Fault>> {
        self.document.animations.iter().map(|animation| self.clip(animation))
    }

    fn clip(&self, animation: &Animation) -> Result<Clip, Fault> {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let Some(bone) = channel.target.node.filter(|&node| node < self.document.nodes.len()) else { continue };
            let sampler = entry(&animation.samplers, channel.sampler, "sampler")?;
            let (times, values) = (self.floats(sampler.input)?, self.floats(sampler.output)?);
            if !times.iter().chain(&values).all(|number| number.is_finite()) {
                let cause = format!("a key in its clip `{}` is NaN or infinite", animation.name);
                return Err(Fault::new(cause, "mend or delete that clip, and export the character again"));
            }
            let keys = |width: usize| {
                // A spline's keys each lie between two tangents, which are left out.
                let spline = usize::from(sampler.interpolation == "CUBICSPLINE");
                let keys = Vec::from_iter(
                    times.iter().copied().zip(values.chunks_exact(width).skip(spline).step_by(1 + 2 * spline)),
                );
                let held =
                    keys.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1)]).chain(keys.last().copied());
                if sampler.interpolation == "STEP" { held.collect() } else { keys.clone() }
            };
            let vectors = || keys(3).into_iter().map(|(time, value)| (time, Vec3::from_slice(value))).collect();
            let turn = |(time, value)| (time, Quat::from_vec4(Vec4::from_slice(value).normalize_or(Vec4::W)));
            let mut track = Track { bone, ..Track::default() };
            match channel.target.path.as_str() {
                "translation" => track.translations = vectors(),
                "rotation" => track.rotations = keys(4).into_iter().map(turn).collect(),
                "scale" => track.scales = vectors(),
                _ => continue,
            }
            tracks.push(track);
        }
        Ok(Clip::new(&animation.name, tracks))
    }
}
