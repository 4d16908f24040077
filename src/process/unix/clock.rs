//! The date.

use tz::{DateTime, TimeZone};

/// Such as `2025-03-09`, in the user's time zone or else in UTC.
pub fn today() -> Option<String> {
    let zone = match std::env::var("TZ") {
        Ok(name) => TimeZone::from_posix_tz(&name),
        Err(_) => TimeZone::local(),
    };
    let now = DateTime::now(zone.unwrap_or_else(|_| TimeZone::utc()).as_ref()).ok()?;
    Some(format!("{}-{:02}-{:02}", now.year(), now.month(), now.month_day()))
}
