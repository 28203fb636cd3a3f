//! Each format, as small files written here.

mod characters;
mod damage;
mod gltf;
mod obj;
mod other_formats;
mod samples;
