//! Well-known modules and functions, for sentences that do not say what a name is.

use abide_core::Language::{self, *};

use super::Names;

/// Packages whose names mean nothing else, with or without backticks.
static UNMISTAKABLE: Names = Names::new(
    "lodash Lodash underscore.js ramda axios Axios jquery jQuery moment.js Moment.js Day.js dayjs date-fns redux Redux mobx enzyme \
     styled-components node-fetch bluebird superagent sinon rxjs asyncio unittest numpy httpx pytz simplejson sqlalchemy pydantic thiserror eyre \
     lazy_static once_cell reqwest tokio async-std chrono openssl logrus testify gorm lombok Lombok Guava guava \
     Mockito mockito PowerMock log4j Log4j joda-time Joda-Time Newtonsoft.Json AutoMapper Boost nose luxon Luxon yup zod Zod \
     immutable.js prop-types moment-timezone core-js aiohttp psycopg2 attrs loguru structopt Django Flask SQLAlchemy NumPy",
);

static PACKAGES: Names = Names::new(
    "moment underscore request got chalk express react vue jest mocha chai uuid classnames dotenv fs child_process requests urllib \
     urllib2 urllib3 pandas pickle unittest unittest.mock mock logging os.path subprocess threading asyncio django flask celery \
     optparse argparse random anyhow failure serde log rayon regex reflect ioutil boost typing_extensions distutils imp ws pg \
     postgres.js ioredis better-sqlite3",
);

/// Packages that are imported by another name than people call them.
const IMPORTED_AS: &[(&str, &str)] = &[
    ("moment.js", "moment"),
    ("underscore.js", "underscore"),
    ("logrus", "github.com/sirupsen/logrus"),
    ("testify", "github.com/stretchr/testify"),
    ("gorm", "gorm.io/gorm"),
    ("day.js", "dayjs"),
    ("guava", "com.google.common"),
    ("mockito", "org.mockito"),
    ("powermock", "org.powermock"),
    ("log4j", "org.apache.log4j"),
    ("joda-time", "org.joda.time"),
    ("newtonsoft.json", "Newtonsoft.Json"),
    ("automapper", "AutoMapper"),
    ("immutable.js", "immutable"),
    ("postgres.js", "postgres"),
    ("ioutil", "io/ioutil"),
    ("pkg/errors", "github.com/pkg/errors"),
];

/// Packages that are not the parents of those that are spelled below them: `log` and `log/slog`.
pub(crate) static CHILDLESS: Names = Names::new("log math/rand encoding/json");

pub(crate) static CPP_HEADERS: Names = Names::new(
    "iostream fstream sstream regex thread mutex filesystem exception stdexcept cstdio cstdlib cstring random chrono future \
     iomanip locale typeinfo cassert vector string map memory functional",
);

/// The modules that Node.js also offers with `node:` in front.
pub(crate) static NODE_MODULES: Names = Names::new(
    "assert async_hooks buffer child_process cluster crypto dgram dns events fs fs/promises http http2 https module net os path perf_hooks \
     process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib",
);

/// Free functions. A method of the same name is something else: `model.eval()`, `pattern.exec()`.
pub(crate) static FUNCTIONS: Names = Names::new(
    "eval exec print pprint input open compile exit quit breakpoint getattr setattr hasattr globals locals alert confirm prompt \
     fetch require setTimeout setInterval parseInt isNaN panic recover println puts p pp printf fprintf sprintf vsprintf scanf \
     gets strcpy strncpy strcat strncat strtok atoi atol malloc calloc realloc free alloca system abort rand memcpy assert \
     fit fdescribe xit xdescribe",
);

/// State that a runtime offers to all code.
pub(crate) static GLOBALS: Names = Names::new(
    "window document navigator globalThis localStorage sessionStorage indexedDB document.cookie window.location process.env \
     import.meta.env os.environ sys.path sys.modules sys.argv ENV",
);

/// Methods, which people often write without their dot.
const METHODS: &[(&str, &[Language])] = &[
    ("unwrap expect unwrap_unchecked unwrap_err", &[Rust]),
    ("innerHTML outerHTML insertAdjacentHTML forEach substr waitForTimeout toMatchSnapshot", &[JavaScript, TypeScript]),
    ("then", &[JavaScript, TypeScript, Rust]),
    ("printStackTrace", &[Java]),
    ("html_safe update_column update_columns update_attribute update_all delete_all unscoped", &[Ruby]),
    ("iterrows utcnow", &[Python]),
];

/// Macros, which people often write without their `!`.
pub(crate) static MACROS: Names = Names::new("panic println eprintln dbg todo unimplemented unreachable");

pub(crate) fn is_bare_name(word: &str) -> bool {
    UNMISTAKABLE.has(word)
}

pub(crate) fn is_package(name: &str) -> bool {
    UNMISTAKABLE.has(name) || PACKAGES.has(name) || CHILDLESS.has(name)
}

/// How the package that people call `name` is imported.
pub(crate) fn imported_as(name: &str) -> String {
    let name = if UNMISTAKABLE.has(name) { name.to_lowercase() } else { name.to_owned() };
    IMPORTED_AS.iter().find(|(called, _)| *called == name).map_or(name, |(_, imported)| (*imported).into())
}

/// The languages in which `name` is a well-known method.
pub(crate) fn method_of(name: &str) -> Option<&'static [Language]> {
    METHODS.iter().find(|(names, _)| names.split(' ').any(|it| it == name)).map(|(_, languages)| *languages)
}

/// Whether `name` is a built-in type or value that is spelled like a plain word.
pub(crate) fn is_type(name: &str) -> bool {
    matches!(
        name,
        "float"
            | "double"
            | "long"
            | "auto"
            | "volatile"
            | "window"
            | "document"
            | "console"
            | "arguments"
            | "f32"
            | "f64"
    )
}

/// The name by which a function is called, where people leave out its module.
pub(crate) fn full_name(name: &str) -> Option<&'static str> {
    let full = [
        "mem::transmute",
        "mem::forget",
        "std::endl",
        "std::cout",
        "std::cerr",
        "std::auto_ptr",
        "fmt.Println",
        "fmt.Printf",
    ];
    full.into_iter().find(|full| full.rsplit([':', '.']).next() == Some(name))
}
