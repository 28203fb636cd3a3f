//! The plugin in whole apps, with no window and a manual clock. Bevy is slow to link, so this is its one test binary.

mod agreement;
mod aiming;
mod archery;
mod events;
mod fighting;
mod game;
mod holding;
mod kept;
mod loading;
mod motion;
mod networking;
mod pass;
mod relief;
mod rigs;
