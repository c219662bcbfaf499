//! Constants that a build with the feature `tune` lets the user set, as options.

#[cfg(feature = "tune")]
use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

/// One value for the whole process, whatever its engines.
#[cfg(feature = "tune")]
pub(crate) struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: RangeInclusive<i32>,
    pub(super) value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }

    pub(super) fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }
}

/// Makes a function of each `name: Type = value, range;`. A plain build folds it into its callers.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:literal, $range:expr;)*) => {
        #[cfg(feature = "tune")]
        pub(crate) static TUNABLES: [super::tunable::Tunable; [$($value),*].len()] = [$(
            super::tunable::Tunable {
                name: stringify!($name),
                default: $value,
                range: $range,
                value: std::sync::atomic::AtomicI32::new($value),
            }
        ),*];

        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types, reason = "they have the functions' names")]
        enum Place { $($name),* }

        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> $kind {
                #[cfg(feature = "tune")]
                return TUNABLES[Place::$name as usize].get().into();
                #[cfg(not(feature = "tune"))]
                <$kind>::from($value)
            }
        )*
    };
}

pub(super) use tunables;
