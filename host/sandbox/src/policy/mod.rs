//! What a plugin may do: the permissions that it asks for, and the grant that it runs under.

mod grant;
mod permission;
mod place;
#[cfg(test)]
mod tests;

pub use grant::Grant;
pub use permission::Permission;
pub(crate) use place::substitute;
pub use place::{Place, Settings};
