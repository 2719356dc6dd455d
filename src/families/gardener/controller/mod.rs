//! What gardenlet and the provider extensions save and restore. The rules pick from it.

pub mod annotation;
pub mod azure_state;
pub mod layout;
pub mod machines;
pub mod restore;
pub mod saved;
pub mod zones;
