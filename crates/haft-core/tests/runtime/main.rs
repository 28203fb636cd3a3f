//! The runtime, on the sample mannequin and on the same mannequin rigged in other ways.

mod aiming;
mod anatomy;
mod armed;
mod body;
mod carrying;
mod formats;
mod gripping;
mod items;
mod library;
mod movements;
mod stage;
mod stances;
mod viewmodel;
mod wearing;
mod wielding;
