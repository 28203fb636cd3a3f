//! The values that a spec's keys take. A message with a semicolon gives the cause and then the mend.

use std::path::PathBuf;

use glam::Vec3;
use haft_core::{Anchor, Kind, Slot, Stow};
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Spec, guess_kind, most_like};

const AXES: [(&str, Vec3); 6] =
    [("+x", Vec3::X), ("-x", Vec3::NEG_X), ("+y", Vec3::Y), ("-y", Vec3::NEG_Y), ("+z", Vec3::Z), ("-z", Vec3::NEG_Z)];

/// A direction in the source's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Direction {
    /// Picks the nearest of the measured axes. Written as `"+z"`.
    Hint(Vec3),
    /// Is taken as it is. Written as `[0, 0, 1]`.
    Exact(Vec3),
}

impl Direction {
    pub(crate) fn vector(self) -> Vec3 {
        let (Self::Hint(vector) | Self::Exact(vector)) = self;
        vector
    }
}

impl<'de> Deserialize<'de> for Direction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let direction = match value.as_str().map(|name| name.trim().to_lowercase()) {
            Some(name) => {
                AXES.iter().find(|axis| axis.0 == name || axis.0 == format!("+{name}")).map(|axis| Self::Hint(axis.1))
            }
            None => vector(&value).filter(|vector| vector.try_normalize().is_some()).map(Self::Exact),
        };
        direction
            .ok_or(format!(
                "{value} is no direction; name an axis, such as \"+z\", or give a vector, such as [0, 0, 1]"
            ))
            .map_err(D::Error::custom)
    }
}

/// The name of the axis that a direction is nearest to.
pub fn nearest_axis_name(direction: Vec3) -> &'static str {
    let axis = direction.abs().max_position();
    AXES[2 * axis + usize::from(direction[axis] < 0.0)].0
}

/// Where a hand goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GripPlace {
    /// A share of the length from the butt. The grip is centred on whatever is there.
    Along(f32),
    /// An exact point, in the source's coordinates.
    Point(Vec3),
}

impl<'de> Deserialize<'de> for GripPlace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let share = value.clone().try_into().ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self::Along).or(vector(&value).map(Self::Point)).ok_or(format!(
            "{value} is no place; give a share of the length from 0 to 1, or a point in the source, such as [0, 0, 0.11]")).map_err(D::Error::custom)
    }
}

/// Which way a normal map's green channel points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Green {
    /// As in glTF, OpenGL, Blender, Unity and Godot.
    #[default]
    Up,
    /// As in DirectX and Unreal.
    Down,
}

fn vector(value: &toml::Value) -> Option<Vec3> {
    let components: Vec<f32> = value.clone().try_into().ok()?;
    Some(Vec3::from_array(components.try_into().ok()?)).filter(|vector| vector.is_finite())
}

/// Lengthens or shortens one span, and leaves the rest as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stretch {
    /// Metres: the whole item's length afterwards.
    pub to: f32,
    /// Shares of the length from the butt. By default, the plain shaft.
    pub span: Option<[f32; 2]>,
}

/// Slims or thickens one span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Girth {
    /// How many times as thick it becomes.
    pub scale: f32,
    /// Shares of the length from the butt. By default, the plain shaft.
    pub span: Option<[f32; 2]>,
}

/// One of an enum's names, in any case.
pub fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(deserializer)?.trim().to_lowercase().into_deserializer())
}

fn some_word<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Option<T>, D::Error> {
    word(deserializer).map(Some)
}

/// A spec refuses a key that it does not know. A catalogue, which has the same table, passes over one.
pub fn stow<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stow, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Keys {
        #[serde(deserialize_with = "some_word")]
        slot: Option<Slot>,
        #[serde(deserialize_with = "some_word")]
        bone: Option<Anchor>,
        offset: Vec3,
        turn: Vec3,
    }
    let (Keys { slot, bone, offset, turn }, mut stow) = (Keys::deserialize(deserializer)?, Stow::default());
    (stow.slot, stow.bone, stow.offset, stow.turn) = (slot, bone, offset, turn);
    Ok(stow)
}

pub fn kind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Kind, D::Error> {
    kind_named(&String::deserialize(deserializer)?)
}

pub fn kind_named<E: serde::de::Error>(word: &str) -> Result<Kind, E> {
    let meant =
        || guess_kind(word).map(Kind::name).or_else(|| most_like(word, Kind::ALL.iter().map(|kind| kind.name())));
    word.parse().map_err(|unknown| match meant() {
        Some(meant) => E::custom(format!("`{word}` is not a kind; did you mean `{meant}`?")),
        None => E::custom(unknown),
    })
}

/// A cause and a mend, if that is no budget.
pub fn triangles_fault(count: u32) -> Option<(String, String)> {
    let cause = || format!("{count} triangles is outside 32 to 1,000,000");
    (!(32..=1_000_000).contains(&count)).then(|| (cause(), "leave it out for the kind's own budget".to_owned()))
}

/// A cause and a mend, if that is no size for a map.
pub fn texture_fault(size: u32) -> Option<(String, String)> {
    let nearest = size.clamp(32, 8192).next_power_of_two();
    (size != nearest)
        .then(|| (format!("{size} is not a power of two from 32 to 8192"), format!("try `texture = {nearest}`")))
}

pub fn triangles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    checked(u32::deserialize(deserializer)?, triangles_fault)
}

pub fn texture<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    checked(u32::deserialize(deserializer)?, texture_fault)
}

fn checked<E: serde::de::Error>(value: u32, fault: fn(u32) -> Option<(String, String)>) -> Result<Option<u32>, E> {
    fault(value).map_or(Ok(Some(value)), |(cause, mend)| Err(E::custom(format!("{cause}; {mend}"))))
}

pub fn firmness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[f32; 5]>, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    let each = value.clone().try_into::<Vec<f32>>().ok().and_then(|each| each.try_into().ok());
    let firmness = each.or(value.clone().try_into().ok().map(|all| [all; 5]));
    let message = format!("{value} is no firmness; give a number from 0 to 1, or five of them, thumb first");
    firmness.filter(|each| each.iter().all(|it| (0.0..=1.0).contains(it))).map(Some).ok_or(D::Error::custom(message))
}

/// A part of a bow's kit: the path of its model, or a table of a spec's keys.
pub fn kit_part<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Spec>>, D::Error> {
    struct PathOrTable;
    impl<'de> Visitor<'de> for PathOrTable {
        type Value = Spec;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a model's path, or a table with `source`")
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Spec, E> {
            Ok(Spec::new(path(text.into_deserializer())?, unstated_kind()))
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Spec, A::Error> {
            Spec::deserialize(MapAccessDeserializer::new(table))
        }
    }
    deserializer.deserialize_any(PathOrTable).map(|spec| Some(Box::new(spec)))
}

/// Stands in until a part of a kit is given the kind of its key.
pub fn unstated_kind() -> Kind {
    Kind::Arrow
}

/// Takes either slash, so that a spec written on Windows works anywhere.
pub fn path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    let path = String::deserialize(deserializer)?;
    if path.contains(char::is_control) {
        let message = "a backslash in this path was read as an escape; use forward slashes, or single quotes";
        return Err(D::Error::custom(message));
    }
    Ok(path.replace('\\', "/").into())
}
