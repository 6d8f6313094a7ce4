//! Calls from Rust to Java, with values checked against the descriptor and copied across.

use minijvm_classfile::{Kind, descriptor};
use minijvm_interpreter::{Thread, Thrown, Trigger, Value};
use minijvm_loader::errors;

use crate::{launch, throwables};

const STRING: &str = "Ljava/lang/String;";
const BYTES: &str = "[B";

/// An argument or result of a Java method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum JavaValue {
    Void,
    Null,
    Boolean(bool),
    Byte(i8),
    Char(u16),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// A `java.lang.String`.
    String(String),
    /// A `byte[]`.
    Bytes(Vec<u8>),
}

/// Why a call gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The method threw, or it or its class could not be found or initialized.
    #[error("{class}{}", message.as_ref().map(|message| format!(": {message}")).unwrap_or_default())]
    Exception {
        /// The exception's class, with dots.
        class: String,
        /// The message that it was constructed with.
        message: Option<String>,
    },
    /// The arguments don't fit the descriptor, or its result is of a type that [`JavaValue`] cannot hold. The method
    /// was not called.
    #[error("{0}")]
    Mismatch(String),
}

pub(super) fn call_static(
    thread: &Thread,
    class: &str,
    name: &str,
    descriptor: &str,
    arguments: &[JavaValue],
) -> Result<JavaValue, CallError> {
    let thrown = |Thrown| {
        let exception = thread.take_exception().expect("`Thrown` means that an exception is pending");
        let (class, message) = throwables::summary(thread, exception);
        CallError::Exception { class, message }
    };
    let loader = launch::system_loader(thread).map_err(thrown)?;
    let found = loader.load(thread, &class.replace('.', "/")).map_err(thrown)?.find_method(name, descriptor);
    let method = found
        .filter(|method| method.is_static() && !name.starts_with('<'))
        .ok_or_else(|| thrown(thread.throw(errors::NO_SUCH_METHOD, &format!("static {class}.{name}{descriptor}"))))?;
    check_types(descriptor, arguments).map_err(CallError::Mismatch)?;

    let values = arguments.iter().map(|argument| argument.to_java(thread)).collect::<Result<Vec<_>, _>>();
    let values = values.map_err(thrown)?;
    thread.initialize(method.class(), Trigger::Jni).map_err(thrown)?;
    let result = thread.call(method, &values).map_err(thrown)?;
    Ok(JavaValue::from_java(thread, descriptor::return_type(descriptor), result))
}

fn check_types(descriptor: &str, arguments: &[JavaValue]) -> Result<(), String> {
    let parameters: Vec<_> = descriptor::parameters(descriptor).collect();
    if parameters.len() != arguments.len() {
        return Err(format!("{descriptor} takes {} arguments, not {}", parameters.len(), arguments.len()));
    }
    if let Some((parameter, argument)) = parameters.iter().zip(arguments).find(|(to, argument)| !argument.fits(to)) {
        return Err(format!("cannot pass {argument:?} as {}", descriptor::java_name(parameter)));
    }
    match descriptor::return_type(descriptor) {
        result if Kind::of(result) == Kind::Reference && ![STRING, BYTES].contains(&result) => {
            Err(format!("cannot return {}: only primitives, String and byte[]", descriptor::java_name(result)))
        }
        _ => Ok(()),
    }
}

impl JavaValue {
    fn fits(&self, parameter: &str) -> bool {
        match self {
            Self::Void => false,
            Self::Null => Kind::of(parameter) == Kind::Reference,
            Self::Boolean(_) => parameter == "Z",
            Self::Byte(_) => parameter == "B",
            Self::Char(_) => parameter == "C",
            Self::Short(_) => parameter == "S",
            Self::Int(_) => parameter == "I",
            Self::Long(_) => parameter == "J",
            Self::Float(_) => parameter == "F",
            Self::Double(_) => parameter == "D",
            Self::String(_) => [STRING, "Ljava/lang/CharSequence;", "Ljava/lang/Object;"].contains(&parameter),
            Self::Bytes(_) => [BYTES, "Ljava/lang/Object;"].contains(&parameter),
        }
    }

    fn to_java<'t>(&self, thread: &'t Thread) -> Result<Value<'t>, Thrown> {
        Ok(match *self {
            Self::Void => Value::Void,
            Self::Null => Value::Ref(None),
            Self::Boolean(value) => value.into(),
            Self::Byte(value) => Value::Int(value.into()),
            Self::Char(value) => Value::Int(value.into()),
            Self::Short(value) => Value::Int(value.into()),
            Self::Int(value) => value.into(),
            Self::Long(value) => value.into(),
            Self::Float(value) => value.into(),
            Self::Double(value) => value.into(),
            Self::String(ref text) => thread.new_string(text)?.into(),
            Self::Bytes(ref bytes) => thread.new_primitive_array(Kind::Byte, bytes)?.into(),
        })
    }

    fn from_java(thread: &Thread, descriptor: &str, value: Value) -> JavaValue {
        match Kind::of(descriptor) {
            Kind::Void => Self::Void,
            Kind::Boolean => Self::Boolean(value.boolean()),
            Kind::Byte => Self::Byte(value.int() as i8),
            Kind::Char => Self::Char(value.int() as u16),
            Kind::Short => Self::Short(value.int() as i16),
            Kind::Int => Self::Int(value.int()),
            Kind::Long => Self::Long(value.long()),
            Kind::Float => Self::Float(value.float()),
            Kind::Double => Self::Double(value.double()),
            Kind::Reference => match value.object() {
                None => Self::Null,
                Some(array) if descriptor == BYTES => Self::Bytes(array.to_vec()),
                Some(string) => Self::String(thread.string(string)),
            },
        }
    }
}
