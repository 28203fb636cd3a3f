//! Keeps an item's moving parts apart from the rest.
//!
//! Whether a part was a node or a bone, each vertex is weighted to it, so every later stage carries parts along as it
//! would a skin. Bone 0 is the item itself, and bone `n + 1` is part `n`. At the end the mesh is divided again.

mod apart;
mod chain;
mod clips;
mod divide;
mod joints;
mod members;
mod roles;

use std::collections::BTreeMap;

use glam::Vec3;
use haft_core::{Item, Kind, Part, PartClip, PartRole};
use haft_io::{Influence, Model};

pub use self::apart::Apart;
pub use self::divide::owner_of;
use self::joints::Site;
pub use self::roles::{fusing_warning, parts_line};
use super::frame::Fitting;
use super::import::{artists_sockets, mend_of_unknown};
use crate::geometry::mesh::Mesh;
use crate::geometry::source::Source;
use crate::spec::StatedPart;
use crate::{Error, Spec};

/// With the item itself, these are as many joints as every engine can skin.
const MOST_PARTS: usize = 255;

/// One part, in the source's coordinates.
#[derive(Clone, Default)]
struct Member {
    name: String,
    parent: Option<usize>,
    pivot: Vec3,
    /// The nodes that it is made of: several where the source has levels of detail, and none for a link of Haft's making.
    nodes: Vec<usize>,
    /// Whether what is wholly on it becomes a mesh of its own. Otherwise it is a bone of the item's skin.
    has_mesh: bool,
    /// Where it hangs from and to, if it swings.
    hang: Option<[Vec3; 2]>,
    /// For a bone that moved its piece by only this share of its own movement, and now has the whole of that piece.
    weight: Option<f32>,
    stated: StatedPart,
}

/// An item's parts, parents first, in the source's coordinates.
#[derive(Default)]
pub struct Articulation {
    members: Vec<Member>,
    clips: Vec<PartClip>,
    /// The part that each of some sockets rides on.
    riders: BTreeMap<String, usize>,
}

/// Whether the source's own skin and clips are kept.
pub fn keeps_motion(model: &Model, spec: &Spec) -> bool {
    spec.kind != Kind::Bow && model.bones.len() <= MOST_PARTS && spec.parts.as_ref().is_none_or(|it| !it.is_empty())
}

/// Weights the model's vertices to its parts. It is left with no weights if it has none.
pub fn articulate(model: &mut Model, spec: &Spec) -> Result<Articulation, Error> {
    let mut members = members::find(model, spec)?;
    chain::hang_all(model, &mut members);
    members::put_parents_first(model, &mut members, spec)?;
    let riders = riders(model, &members, spec)?;
    let clips = if keeps_motion(model, spec) { clips::of(model, &members) } else { Vec::new() };
    Ok(Articulation { members, clips, riders })
}

impl Articulation {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Gives the item its parts, as yet with no meshes, and their joints and clips. `source` is in the item frame.
    pub fn install(&self, item: &mut Item, source: &Source, fitting: &Fitting, spec: &Spec) {
        item.clips = self.clips.iter().map(|clip| clips::moved(clip, fitting.item_from_source)).collect();
        if self.is_empty() {
            return;
        }
        let bone_of = |triangle| source.corner_influences(triangle)[0].strongest();
        let mesh_of = |bone: usize| source.shape.only(|it| bone_of(it) == bone);
        let site = Site::new(item, &source.shape, fitting);
        let part = |(index, member): (usize, &Member)| {
            let mut part = Part::new(&member.name, fitting.point(member.pivot), Vec::new());
            part.parent = member.parent;
            let rest = || source.shape.only(|it| bone_of(it) != index + 1);
            (part.role, part.joint) = site.role_and_joint(member, &mesh_of(index + 1), rest);
            part
        };
        item.parts = self.members.iter().enumerate().map(part).collect();
        let pump = item.parts.iter().position(|part| part.role == Some(PartRole::Pump));
        if let Some((pump, grip)) = pump.zip(item.grips.get_mut(1)).filter(|_| spec.second_grip.is_none()) {
            let mesh = mesh_of(pump + 1);
            if !mesh.triangles.is_empty() {
                joints::put_on_pump(grip, mesh.bounds());
            }
        }
        let measured = joints::riding_rails(item, |part| mesh_of(part + 1).bounds());
        for (socket, part) in measured.into_iter().chain(self.riders.clone()) {
            item.socket_frames.entry(socket).or_default().part = Some(part);
        }
    }
}

/// The spec's own word comes before the source's tree.
fn riders(model: &Model, members: &[Member], spec: &Spec) -> Result<BTreeMap<String, usize>, Error> {
    let markers = artists_sockets(model).into_iter().filter(|(socket, _)| spec.sockets.contains_key(socket));
    let under = markers.filter_map(|(socket, marker)| Some((socket, members::above(model, members, marker.node)?)));
    let mut riders = BTreeMap::from_iter(under);
    for (socket, part) in &spec.socket_parts {
        riders.insert(socket.clone(), named(members, part, "sockets", spec)?);
    }
    Ok(riders)
}

/// The part that the spec's `key` names.
fn named(members: &[Member], name: &str, key: &str, spec: &Spec) -> Result<usize, Error> {
    members.iter().position(|member| member.name.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
        let mend = match members.is_empty() {
            true => "list it in `parts`".to_owned(),
            false => mend_of_unknown(name, members.iter().map(|member| member.name.as_str())),
        };
        spec.error_at(key, format!("it has no part called `{name}`"), mend)
    })
}

/// The weights of a vertex that is wholly on a part, or on the item itself.
fn wholly_on(part: Option<usize>) -> Influence {
    Influence::rigid(part.map_or(0, |part| part as u16 + 1))
}

/// What is drawn of a part, or of the item itself.
fn mesh_on(model: &Model, part: Option<usize>) -> Mesh {
    let mut mesh = Mesh::default();
    for own in &model.parts {
        let is_on_it = |corners: &&[u32; 3]| own.influences[corners[0] as usize].strongest().checked_sub(1) == part;
        let piece = Mesh::compacted(&own.positions, own.triangles.iter().filter(is_on_it).copied().collect()).0;
        mesh.append(&piece.positions, &piece.triangles);
    }
    mesh
}
