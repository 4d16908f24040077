//! Fields of Companion's JSON that are read in bounded memory, whatever a sender puts in them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::remote::Sample;

const MAX_SAMPLES: usize = 10_000;
const MAX_TEXT_LENGTH: usize = 10_000;

/// A name or an address.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct ShortText(pub String);

impl TryFrom<String> for ShortText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.len() {
            ..=MAX_TEXT_LENGTH => Ok(Self(text)),
            _ => Err(format!("it has a name or URL of over {MAX_TEXT_LENGTH} bytes")),
        }
    }
}

/// Any field but a string. Given a string in its place, serde would escape all of it for a message.
#[derive(Default)]
pub struct NonString<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NonString<T> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        field.deserialize_any(NonString(PhantomData)).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for NonString<PhantomData<T>> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object, a list, a count or a flag")
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<T, E> {
        Err(E::custom("unexpected string"))
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<T, E> {
        T::deserialize(flag.into_deserializer())
    }

    fn visit_u64<E: Error>(self, count: u64) -> Result<T, E> {
        T::deserialize(count.into_deserializer())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(object))
    }
}

#[derive(Default)]
pub struct Samples(pub Vec<Sample>);

impl<'de> Deserialize<'de> for Samples {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        field.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Samples {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of samples")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        struct TestJson {
            input: String,
            output: String,
        }
        while let Some(NonString(TestJson { input, output })) = list.next_element()? {
            if self.0.len() == MAX_SAMPLES {
                return Err(Error::custom(format!("it has over {MAX_SAMPLES} samples")));
            }
            self.0.push(Sample { input: input.into(), answer: output.into() });
        }
        Ok(self)
    }
}

/// A number. Anything else is ignored, and counts as no limit.
#[derive(Default)]
pub struct Limit(pub Option<f64>);

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        field.deserialize_any(Self(None))
    }
}

impl<'de> Visitor<'de> for Limit {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a limit")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self, E> {
        Ok(Self(Some(number)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        Ok(Self(Some(number as f64)))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(object).map(|_| self)
    }
}
