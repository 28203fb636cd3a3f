//! Hands a parsed TOML document to serde. The `toml` crate's own reader would flatten every [`Fault`] to text.

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use toml::Spanned;
use toml::de::DeValue;

use super::fault::{Fault, refusal};

/// A key or a value, which marks any fault in it with its own place.
pub struct Reader<'a>(pub Spanned<DeValue<'a>>);

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let bytes = self.0.span();
        let too_large = || refusal("this number is too large", "give a smaller one");
        let value = match self.0.into_inner() {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Boolean(truth) => visitor.visit_bool(truth),
            DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
                .map_or_else(|_| Err(too_large()), |number| visitor.visit_i64(number)),
            DeValue::Float(digits) => {
                digits.as_str().parse().map_or_else(|_| Err(too_large()), |number| visitor.visit_f64(number))
            }
            DeValue::Datetime(_) => Err(refusal("this is read as a date or a time", "put it in quotes")),
            DeValue::Array(values) => SeqDeserializer::new(values.into_iter().map(Reader)).deserialize_any(visitor),
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let key = Spanned::new(key.span(), DeValue::String(key.into_inner()));
                    (Reader(key), Reader(value))
                });
                visitor.visit_map(Entries { rest: entries, value: None })
            }
        };
        value.map_err(|fault| fault.within(bytes))
    }

    /// TOML has no null, so whatever is there is something.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A table's keys and values. A type may refuse one after it has read it, so faults are marked here too.
struct Entries<'a, I> {
    rest: I,
    value: Option<Reader<'a>>,
}

impl<'de, I: Iterator<Item = (Reader<'de>, Reader<'de>)>> MapAccess<'de> for Entries<'de, I> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value);
        key.read(seed).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        self.value.take().expect("serde asks for a key before its value").read(seed)
    }
}

impl<'de> Reader<'de> {
    fn read<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let bytes = self.0.span();
        seed.deserialize(self).map_err(|fault| fault.within(bytes))
    }
}
