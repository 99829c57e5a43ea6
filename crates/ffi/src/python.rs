//! `abide._native`, which the Python package wraps in its types.

use pyo3::prelude::*;

use crate::callbacks::{Callback, Callbacks};
use crate::engine;
use crate::error::{self, Error, guarded};

pyo3::import_exception!(abide._errors, AbideError);
pyo3::import_exception!(abide._errors, InvalidError);

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Engine>()
}

#[pyclass(frozen, module = "abide._native")]
struct Engine(engine::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        options: &str,
        judge: Option<Py<PyAny>>,
        approver: Option<Py<PyAny>>,
        event_sink: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let [judge, approver, event_sink] =
            [judge, approver, event_sink].map(|function| function.map(bind));
        detached(py, || {
            engine::Engine::new(
                options,
                Callbacks {
                    judge,
                    approver,
                    event_sink,
                },
            )
        })
        .map(Self)
    }

    fn rules(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || self.0.rules())
    }

    fn check(&self, py: Python<'_>, change: &str) -> PyResult<String> {
        detached(py, || self.0.check(change))
    }

    fn review(&self, py: Python<'_>, review: &str) -> PyResult<String> {
        detached(py, || self.0.review(review))
    }

    fn check_command(&self, py: Python<'_>, line: &str, folder: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.check_command(line, folder))
    }

    fn handle(&self, py: Python<'_>, action: &str) -> PyResult<String> {
        detached(py, || self.0.handle(action))
    }

    fn requests(&self, py: Python<'_>, layer: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.requests(layer))
    }

    fn answer(&self, py: Python<'_>, reply: &str, layer: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.answer(reply, layer))
    }

    fn rubric(&self, py: Python<'_>, layer: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.rubric(layer))
    }

    fn lift(&self, py: Python<'_>, lift: &str) -> PyResult<()> {
        detached(py, || self.0.lift(lift))
    }
}

/// Does `work` without the GIL.
fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> error::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| guarded(work)).map_err(|error| match error {
        Error::Invalid(message) => InvalidError::new_err(message),
        Error::System(message) | Error::Panic(message) => AbideError::new_err(message),
    })
}

fn bind(function: Py<PyAny>) -> Callback {
    Box::new(move |request| {
        Python::attach(|py| {
            let reply = function
                .call1(py, (request,))
                .and_then(|reply| reply.extract::<String>(py));
            reply.map_err(|error| error.to_string())
        })
    })
}
