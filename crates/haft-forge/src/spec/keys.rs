//! A spec as its file has it. These types both read the file and give its schema, which shows their comments.

use std::collections::BTreeMap;
use std::path::PathBuf;

use haft_core::{Anchor, Kind, Slot, Stow, ThumbPlace};
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::{DRAW, HANDS, LENGTH, MASS, OCCLUSION_REACH, TRIANGLES};
use super::looks::{LooseMaps, MapKeys, VariantKeys};
use super::parts::StatedPart;
use super::values::{self, FilePath, FlagOrPath, MeshUse, PropHold, ShortOrTable, Vector};
use super::{Direction, Girth, Green, GripPlace, Quality, Spec, StatedAxes, Stretch, Text, item_name_of, schema};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "spec")]
pub struct Keys {
    /// The model, from this file's folder or absolute.
    #[serde(deserialize_with = "values::path")]
    source: PathBuf,
    /// What it is, which decides how it is measured, held and stowed.
    #[serde(default, deserialize_with = "values::kind")]
    #[schemars(schema_with = "schema::kind")]
    kind: Option<Kind>,
    /// Metres: its longest extent, before any stretch.
    #[schemars(range(min = LENGTH[0], max = LENGTH[1]))]
    length: Option<f32>,
    /// Metres for each of the file's units. `length` overrules it.
    #[serde(default, deserialize_with = "values::scale")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    scale: Option<f32>,
    /// Whether the source's own triangles, UVs and materials are kept, or it is reduced and baked.
    #[serde(default, deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<MeshUse>")]
    mesh: Option<MeshUse>,
    /// A mesh with UVs, in the same place as the source, to bake onto.
    low: Option<FilePath>,
    /// Texture files for all of the source's materials.
    #[serde(default)]
    maps: MapKeys,
    /// Texture files for each material, by its name.
    #[serde(default)]
    materials: BTreeMap<String, MapKeys>,
    /// Other colours for the same mesh, by their names.
    #[serde(default)]
    variants: BTreeMap<String, VariantKeys>,
    /// Silences the warning that names what of the source is not carried over.
    accept_losses: Option<bool>,
    /// Kilograms. By default, what is usual for its kind and length.
    #[schemars(range(min = MASS[0], max = MASS[1]))]
    mass: Option<f32>,
    /// The most that it may have.
    #[schemars(range(min = TRIANGLES[0], max = TRIANGLES[1]))]
    triangles: Option<u32>,
    /// Texels along a side of its maps.
    #[serde(default)]
    #[schemars(schema_with = "schema::texture")]
    texture: Option<u32>,
    /// Nodes or meshes to leave out.
    #[serde(default)]
    exclude: Vec<String>,
    /// Nodes that stay nodes of their own: each a name, or a table that also says how it moves. `[]` fuses everything.
    parts: Option<Vec<ShortOrTable<String, StatedPart>>>,
    /// What becomes +Y, in the source's axes.
    #[serde(default)]
    #[schemars(schema_with = "schema::direction")]
    tip: Option<Direction>,
    /// What becomes +Z, in the source's axes.
    #[serde(default)]
    #[schemars(schema_with = "schema::direction")]
    side: Option<Direction>,
    /// How the model probably lies, such as the way that the rest of its pack does. It is weighed against the shape.
    #[serde(default)]
    likely: LikelyKeys,
    /// A share of the length from the butt, or a point in the source.
    #[serde(default)]
    #[schemars(schema_with = "schema::place")]
    grip: Option<GripPlace>,
    /// Which way green points in the source's normal maps.
    #[serde(default, deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<Green>")]
    green: Option<Green>,
    /// Metres. By default, a tenth of the length.
    #[schemars(range(min = OCCLUSION_REACH[0], max = OCCLUSION_REACH[1]))]
    occlusion_reach: Option<f32>,
    /// How many hands hold it. By default a long gun, a polearm and a long hilt take two.
    #[schemars(range(min = HANDS[0], max = HANDS[1]))]
    hands: Option<u32>,
    /// Where the other hand goes, as for grip.
    #[serde(default)]
    #[schemars(schema_with = "schema::place")]
    second_grip: Option<GripPlace>,
    /// Named points in the source, each bare or in a table that also turns it.
    #[serde(default)]
    sockets: BTreeMap<String, ShortOrTable<Vector, SocketKeys>>,
    /// From 0 to 1: one number, or five with the thumb first.
    #[serde(default, deserialize_with = "values::firmness")]
    #[schemars(schema_with = "schema::firmness")]
    firmness: Option<[f32; 5]>,
    /// Round the shaft, or up it as on a sabre.
    #[serde(default, deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<ThumbPlace>")]
    thumb: Option<ThumbPlace>,
    /// How a prop is held. By default, as its shape suggests.
    #[serde(default, deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<PropHold>")]
    hold: Option<PropHold>,
    /// Whether a prop is carried with its top up. By default a vessel and a torch are.
    upright: Option<bool>,
    /// Where it goes on the body.
    #[serde(default)]
    stow: StowKeys,
    stretch: Option<Stretch>,
    girth: Option<Girth>,
    /// Metres from a bow's grip to its string at full draw.
    #[schemars(range(min = DRAW[0], max = DRAW[1]))]
    draw: Option<f32>,
    /// A bow's arrow: a model, or a table of a spec's keys.
    arrow: Option<ShortOrTable<FilePath, Box<Keys>>>,
    /// A bow's quiver: a model, or a table of a spec's keys.
    quiver: Option<ShortOrTable<FilePath, Box<Keys>>>,
    /// A blade's scabbard or a gun's holster: `true` to have one made, a model, or a table of a spec's keys.
    scabbard: Option<ShortOrTable<FlagOrPath, Box<Keys>>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct LikelyKeys {
    /// What probably becomes +Y, in the source's axes.
    #[schemars(schema_with = "schema::direction")]
    tip: Option<Direction>,
    /// What probably becomes +Z, in the source's axes.
    #[schemars(schema_with = "schema::direction")]
    side: Option<Direction>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct SocketKeys {
    /// Where it is, in the source.
    point: Vector,
    /// The part that it rides on.
    part: Option<String>,
    /// What becomes the socket's +Y, in the source's axes.
    #[serde(default)]
    #[schemars(schema_with = "schema::direction")]
    tip: Option<Direction>,
    /// What becomes the socket's +Z, in the source's axes.
    #[serde(default)]
    #[schemars(schema_with = "schema::direction")]
    side: Option<Direction>,
}

// A catalogue has the same table, but passes over a key that it does not know.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct StowKeys {
    /// The place that it takes if that is free.
    #[serde(deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<Slot>")]
    slot: Option<Slot>,
    /// What it follows.
    #[serde(deserialize_with = "values::word")]
    #[schemars(schema_with = "schema::word::<Anchor>")]
    bone: Option<Anchor>,
    /// Metres: towards the main side, up, forward.
    offset: Vector,
    /// Degrees about its own X, Y and Z.
    turn: Vector,
}

impl Keys {
    pub fn bare(source: PathBuf, kind: Option<Kind>) -> Self {
        Self { source, kind, ..Self::default() }
    }

    pub fn into_spec(self) -> Spec {
        let (mut sockets, mut socket_axes, mut socket_parts) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (name, socket) in self.sockets {
            let point = match socket {
                ShortOrTable::Short(point) => point,
                ShortOrTable::Table(SocketKeys { point, part, tip, side }) => {
                    socket_parts.extend(part.map(|part| (name.clone(), part)));
                    socket_axes.insert(name.clone(), StatedAxes { tip, side });
                    point
                }
            };
            sockets.insert(name, point.0);
        }
        let mut stow = Stow::default();
        (stow.slot, stow.bone) = (self.stow.slot, self.stow.bone);
        (stow.offset, stow.turn) = (self.stow.offset.0, self.stow.turn.0);
        let kit_part = |part: ShortOrTable<FilePath, Box<Self>>| match part {
            ShortOrTable::Short(FilePath(source)) => Box::new(Self::bare(source, None).into_spec()),
            ShortOrTable::Table(keys) => Box::new(keys.into_spec()),
        };
        let scabbard = self.scabbard.and_then(|scabbard| match scabbard {
            ShortOrTable::Short(FlagOrPath::Flag(is_wanted)) => {
                let keys = Self { mesh: Some(MeshUse::Keep), ..Self::bare(self.source.clone(), None) };
                is_wanted.then(|| Box::new(Spec { is_made_to_fit: true, ..keys.into_spec() }))
            }
            ShortOrTable::Short(FlagOrPath::Path(path)) => Some(kit_part(ShortOrTable::Short(path))),
            ShortOrTable::Table(keys) => Some(Box::new(keys.into_spec())),
        });
        Spec {
            name: item_name_of(&self.source),
            text: Text { path: self.source.clone(), ..Text::default() },
            source: self.source,
            // Only a part of a kit may leave it out, and that is then given the kind of its key.
            kind: self.kind.unwrap_or(Kind::Arrow),
            length: self.length,
            scale: self.scale,
            mesh: self.mesh,
            low: self.low.map(|path| path.0),
            maps: LooseMaps::new(self.maps, self.materials),
            variants: self.variants.into_iter().map(|(name, keys)| (name, keys.into_recolour())).collect(),
            accept_losses: self.accept_losses,
            mass: self.mass,
            triangles: self.triangles,
            texture: self.texture,
            exclude: self.exclude,
            tip: self.tip,
            side: self.side,
            likely: StatedAxes { tip: self.likely.tip, side: self.likely.side },
            grip: self.grip,
            green: self.green.unwrap_or_default(),
            occlusion_reach: self.occlusion_reach,
            hands: self.hands,
            second_grip: self.second_grip,
            sockets,
            socket_axes,
            socket_parts,
            parts: self.parts.map(|parts| parts.into_iter().map(StatedPart::of).collect()),
            hold: self.hold,
            upright: self.upright,
            scabbard,
            is_made_to_fit: false,
            firmness: self.firmness,
            thumb: self.thumb.unwrap_or_default(),
            stow,
            stretch: self.stretch,
            girth: self.girth,
            draw: self.draw,
            arrow: self.arrow.map(kit_part),
            quiver: self.quiver.map(kit_part),
            quality: Quality::default(),
            defaults: Default::default(),
        }
    }
}
