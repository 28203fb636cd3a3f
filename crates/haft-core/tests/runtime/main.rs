//! The runtime, on the sample mannequin and on the same mannequin rigged in other ways.

mod aiming;
mod anatomy;
mod armed;
mod attachments;
mod body;
mod carrying;
mod fighting;
mod formats;
mod gripping;
mod gunplay;
mod items;
mod library;
mod movements;
mod sheathing;
mod stage;
mod stances;
mod swinging;
mod viewmodel;
mod wearing;
mod wielding;
