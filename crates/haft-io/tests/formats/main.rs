//! Each format, as small files written here.

mod characters;
mod damage;
mod drawn;
mod faces;
mod gltf;
mod materials;
mod obj;
mod other_formats;
mod samples;
mod writing;
