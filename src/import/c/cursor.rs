//! A safe view of the parts of libclang that the front end uses.
//!
//! Every `unsafe` block here passes libclang only values that it gave out, and the lifetime `'u`
//! keeps their translation unit alive.

use std::ffi::{CStr, CString, c_void};
use std::marker::PhantomData;
use std::ptr::null_mut;

use clang_sys as sys;

use crate::diagnostic::{Diagnostic, Result};

pub(super) struct TranslationUnit {
    index: sys::CXIndex,
    raw: sys::CXTranslationUnit,
}

/// An error that clang found.
pub(super) struct Complaint {
    pub file: String,
    pub line: u32,
    pub message: String,
}

/// Finding the library takes a search of the disk, so the first result is shared by all threads.
fn load() -> Result<()> {
    static LIBRARY: std::sync::OnceLock<Result<std::sync::Arc<sys::SharedLibrary>, String>> =
        std::sync::OnceLock::new();
    let loaded = LIBRARY.get_or_init(|| sys::load_manually().map(Into::into));
    sys::set_library(loaded.clone().ok());
    let cause = match loaded {
        Ok(_) if sys::clang_getCursorBinaryOperatorKind::is_loaded() => return Ok(()),
        Ok(library) => format!("{} is older", library.path().display()),
        Err(_) => "none was found".to_owned(),
    };
    let help =
        "install it, as with `apt install libclang1-19`, or name its folder in LIBCLANG_PATH";
    Err(Diagnostic::error(format!("reading C needs libclang 17 or later, and {cause}"))
        .help(help)
        .into())
}

impl TranslationUnit {
    /// Parses the first of `texts`, which are files that exist only in memory.
    pub fn parse(arguments: &[String], texts: &[(&str, &str)]) -> Result<Self> {
        load()?;
        let c_string = |text: &str| CString::new(text).unwrap_or_default();
        let arguments: Vec<CString> = arguments.iter().map(|it| c_string(it)).collect();
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let names: Vec<CString> = texts.iter().map(|(name, _)| c_string(name)).collect();
        let unsaved = names.iter().zip(texts).map(|(name, (_, text))| sys::CXUnsavedFile {
            Filename: name.as_ptr(),
            Contents: text.as_ptr().cast(),
            Length: text.len() as _,
        });
        let mut unsaved: Vec<_> = unsaved.collect();
        let mut unit = Self { index: unsafe { sys::clang_createIndex(0, 0) }, raw: null_mut() };
        let status = unsafe {
            sys::clang_parseTranslationUnit2(
                unit.index,
                names[0].as_ptr(),
                pointers.as_ptr(),
                pointers.len() as _,
                unsaved.as_mut_ptr(),
                unsaved.len() as _,
                sys::CXTranslationUnit_None,
                &raw mut unit.raw,
            )
        };
        if status != sys::CXError_Success {
            let error = Diagnostic::error("clang cannot read the file with these flags");
            return Err(error.help("check that clang knows the target of --cc").into());
        }
        Ok(unit)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(unsafe { sys::clang_getTranslationUnitCursor(self.raw) })
    }

    pub fn errors(&self) -> Vec<Complaint> {
        let complaint = |at| unsafe {
            let diagnostic = sys::clang_getDiagnostic(self.raw, at);
            let is_error = sys::clang_getDiagnosticSeverity(diagnostic) >= sys::CXDiagnostic_Error;
            let place = Location::of(sys::clang_getDiagnosticLocation(diagnostic));
            let message = string(sys::clang_getDiagnosticSpelling(diagnostic));
            sys::clang_disposeDiagnostic(diagnostic);
            is_error.then(|| Complaint { file: place.file.name(), line: place.line, message })
        };
        (0..unsafe { sys::clang_getNumDiagnostics(self.raw) }).filter_map(complaint).collect()
    }

    /// Every file that it includes.
    pub fn files(&self) -> Vec<File<'_>> {
        extern "C" fn note(
            file: sys::CXFile,
            _: *mut sys::CXSourceLocation,
            _: u32,
            all: *mut c_void,
        ) {
            unsafe { &mut *all.cast::<Vec<File>>() }.push(File(file, PhantomData));
        }
        let mut files = Vec::new();
        unsafe { sys::clang_getInclusions(self.raw, note, (&raw mut files).cast()) };
        files
    }

    /// `None` for a system header.
    pub fn text(&self, file: File) -> Option<String> {
        let mut size = 0;
        unsafe {
            let start = sys::clang_getLocationForOffset(self.raw, file.0, 0);
            let bytes = sys::clang_getFileContents(self.raw, file.0, &raw mut size);
            if bytes.is_null() || sys::clang_Location_isInSystemHeader(start) != 0 {
                return None;
            }
            // Offsets must stay as they are, so each byte that is not UTF-8 becomes one `?`.
            let chunks = std::slice::from_raw_parts(bytes.cast::<u8>(), size).utf8_chunks();
            Some(chunks.map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect())
        }
    }
}

impl Drop for TranslationUnit {
    fn drop(&mut self) {
        unsafe {
            sys::clang_disposeTranslationUnit(self.raw);
            sys::clang_disposeIndex(self.index);
        }
    }
}

fn string(text: sys::CXString) -> String {
    unsafe {
        let start = sys::clang_getCString(text);
        let own = (!start.is_null()).then(|| CStr::from_ptr(start).to_string_lossy().into_owned());
        sys::clang_disposeString(text);
        own.unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct File<'u>(sys::CXFile, PhantomData<&'u ()>);

impl File<'_> {
    pub fn name(self) -> String {
        string(unsafe { sys::clang_getFileName(self.0) })
    }
}

/// Within a macro, this is where the macro was used, or where its argument was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Location<'u> {
    pub file: File<'u>,
    pub line: u32,
    pub offset: u32,
}

impl Location<'_> {
    fn of(raw: sys::CXSourceLocation) -> Self {
        let (mut file, mut line, mut offset) = (null_mut(), 0, 0);
        unsafe {
            sys::clang_getFileLocation(
                raw,
                &raw mut file,
                &raw mut line,
                null_mut(),
                &raw mut offset,
            )
        };
        Self { file: File(file, PhantomData), line, offset }
    }
}

pub(super) enum Constant {
    Int(i128),
    Float(f64),
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'u>(sys::CXCursor, PhantomData<&'u ()>);

impl<'u> Cursor<'u> {
    fn new(raw: sys::CXCursor) -> Self {
        Self(raw, PhantomData)
    }

    pub fn kind(self) -> sys::CXCursorKind {
        self.0.kind
    }

    pub fn is_expression(self) -> bool {
        unsafe { sys::clang_isExpression(self.kind()) != 0 }
    }

    /// The same number for all declarations of one thing.
    pub fn identity(self) -> usize {
        unsafe { sys::clang_getCanonicalCursor(self.0) }.data[0].addr()
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn note(child: sys::CXCursor, _: sys::CXCursor, all: *mut c_void) -> i32 {
            unsafe { &mut *all.cast::<Vec<Cursor>>() }.push(Cursor::new(child));
            sys::CXChildVisit_Continue
        }
        let mut children = Vec::new();
        unsafe { sys::clang_visitChildren(self.0, note, (&raw mut children).cast()) };
        children
    }

    pub fn operands(self) -> Vec<Self> {
        self.children().into_iter().filter(|child| child.is_expression()).collect()
    }

    pub fn name(self) -> String {
        string(unsafe { sys::clang_getCursorSpelling(self.0) })
    }

    pub fn ty(self) -> Type<'u> {
        Type::new(unsafe { sys::clang_getCursorType(self.0) })
    }

    pub fn referenced(self) -> Self {
        Self::new(unsafe { sys::clang_getCursorReferenced(self.0) })
    }

    pub fn is_definition(self) -> bool {
        unsafe { sys::clang_isCursorDefinition(self.0) != 0 }
    }

    pub fn location(self) -> Location<'u> {
        Location::of(unsafe { sys::clang_getCursorLocation(self.0) })
    }

    pub fn extent(self) -> [Location<'u>; 2] {
        unsafe {
            let range = sys::clang_getCursorExtent(self.0);
            [sys::clang_getRangeStart(range), sys::clang_getRangeEnd(range)].map(Location::of)
        }
    }

    pub fn has_extent_of(self, other: Self) -> bool {
        let [own, other] = [self, other].map(|it| unsafe { sys::clang_getCursorExtent(it.0) });
        unsafe { sys::clang_equalRanges(own, other) != 0 }
    }

    pub fn is_in_system_header(self) -> bool {
        unsafe { sys::clang_Location_isInSystemHeader(sys::clang_getCursorLocation(self.0)) != 0 }
    }

    pub fn is_extern(self) -> bool {
        unsafe { sys::clang_Cursor_getStorageClass(self.0) == sys::CX_SC_Extern }
    }

    pub fn has_external_linkage(self) -> bool {
        unsafe { sys::clang_getCursorLinkage(self.0) == sys::CXLinkage_External }
    }

    pub fn has_linkage(self) -> bool {
        unsafe { sys::clang_getCursorLinkage(self.0) > sys::CXLinkage_NoLinkage }
    }

    pub fn has_global_storage(self) -> bool {
        unsafe { sys::clang_Cursor_hasVarDeclGlobalStorage(self.0) == 1 }
    }

    pub fn initialiser(self) -> Option<Self> {
        let found = Self::new(unsafe { sys::clang_Cursor_getVarDeclInitializer(self.0) });
        Some(found).filter(|found| found.is_expression())
    }

    pub fn parameters(self) -> Vec<Self> {
        let count = unsafe { sys::clang_Cursor_getNumArguments(self.0) }.max(0) as u32;
        (0..count)
            .map(|at| Self::new(unsafe { sys::clang_Cursor_getArgument(self.0, at) }))
            .collect()
    }

    pub fn bit_offset(self) -> i64 {
        unsafe { sys::clang_Cursor_getOffsetOfField(self.0) }
    }

    pub fn bit_width(self) -> Option<i64> {
        Some(unsafe { sys::clang_getFieldDeclBitWidth(self.0) }.into()).filter(|&width| width >= 0)
    }

    pub fn enum_type(self) -> Type<'u> {
        Type::new(unsafe { sys::clang_getEnumDeclIntegerType(self.0) })
    }

    pub fn enumerator(self) -> i64 {
        unsafe { sys::clang_getEnumConstantDeclValue(self.0) }
    }

    pub fn binary_operator(self) -> String {
        string(unsafe {
            sys::clang_getBinaryOperatorKindSpelling(sys::clang_getCursorBinaryOperatorKind(self.0))
        })
    }

    pub fn unary_operator(self) -> sys::CXUnaryOperatorKind {
        unsafe { sys::clang_getCursorUnaryOperatorKind(self.0) }
    }

    /// The declaration as clang prints it, with its macros expanded.
    pub fn printed(self) -> String {
        string(unsafe { sys::clang_getCursorPrettyPrinted(self.0, null_mut()) })
    }

    /// Side effects are ignored, so this is only for expressions that can have none.
    pub fn constant(self) -> Option<Constant> {
        unsafe {
            let result = Some(sys::clang_Cursor_Evaluate(self.0)).filter(|it| !it.is_null())?;
            let constant = match sys::clang_EvalResult_getKind(result) {
                sys::CXEval_Int if sys::clang_EvalResult_isUnsignedInt(result) != 0 => {
                    Some(Constant::Int(sys::clang_EvalResult_getAsUnsigned(result).into()))
                }
                sys::CXEval_Int => {
                    Some(Constant::Int(sys::clang_EvalResult_getAsLongLong(result).into()))
                }
                sys::CXEval_Float => {
                    Some(Constant::Float(sys::clang_EvalResult_getAsDouble(result)))
                }
                _ => None,
            };
            sys::clang_EvalResult_dispose(result);
            constant
        }
    }
}

/// Always canonical: typedefs are resolved.
#[derive(Clone, Copy)]
pub(super) struct Type<'u>(sys::CXType, PhantomData<&'u ()>);

impl<'u> Type<'u> {
    fn new(raw: sys::CXType) -> Self {
        Self(unsafe { sys::clang_getCanonicalType(raw) }, PhantomData)
    }

    pub fn kind(self) -> sys::CXTypeKind {
        self.0.kind
    }

    pub fn identity(self) -> usize {
        self.0.data[0].addr()
    }

    pub fn size(self) -> i64 {
        match self.kind() {
            // Libclang crashes on the placeholder type of a built-in function.
            sys::CXType_Invalid | sys::CXType_Unexposed | sys::CXType_Void => 0,
            _ => unsafe { sys::clang_Type_getSizeOf(self.0) }.max(0),
        }
    }

    pub fn spelling(self) -> String {
        match self.kind() {
            sys::CXType_Invalid => String::new(),
            _ => {
                string(unsafe { sys::clang_getTypeSpelling(sys::clang_getUnqualifiedType(self.0)) })
            }
        }
    }

    /// `const`, `volatile` and `restrict`.
    pub fn qualifiers(self) -> [bool; 3] {
        let tests = [
            sys::clang_isConstQualifiedType,
            sys::clang_isVolatileQualifiedType,
            sys::clang_isRestrictQualifiedType,
        ];
        tests.map(|test| unsafe { test(self.0) != 0 })
    }

    pub fn pointee(self) -> Self {
        Self::new(unsafe { sys::clang_getPointeeType(self.0) })
    }

    pub fn element(self) -> (Self, Option<i64>) {
        let length = Some(unsafe { sys::clang_getArraySize(self.0) }).filter(|&it| it >= 0);
        (Self::new(unsafe { sys::clang_getArrayElementType(self.0) }), length)
    }

    pub fn declaration(self) -> Cursor<'u> {
        Cursor::new(unsafe { sys::clang_getTypeDeclaration(self.0) })
    }

    pub fn fields(self) -> Vec<Cursor<'u>> {
        extern "C" fn note(field: sys::CXCursor, all: *mut c_void) -> i32 {
            unsafe { &mut *all.cast::<Vec<Cursor>>() }.push(Cursor::new(field));
            sys::CXVisit_Continue
        }
        let mut fields = Vec::new();
        unsafe { sys::clang_Type_visitFields(self.0, note, (&raw mut fields).cast()) };
        fields
    }

    /// The result, the parameters, and whether more arguments may follow.
    pub fn signature(self) -> (Self, Vec<Self>, bool) {
        unsafe {
            let count = sys::clang_getNumArgTypes(self.0).max(0) as u32;
            let parameters = (0..count).map(|at| Self::new(sys::clang_getArgType(self.0, at)));
            let is_variadic = sys::clang_isFunctionTypeVariadic(self.0) != 0;
            (Self::new(sys::clang_getResultType(self.0)), parameters.collect(), is_variadic)
        }
    }
}
