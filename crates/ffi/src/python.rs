//! `abide._native`, which the Python package wraps in its types.

use pyo3::prelude::*;

use crate::callbacks::{Callback, Callbacks, Pending};
use crate::engine;
use crate::error::{self, Error, guarded};

pyo3::import_exception!(abide._errors, AbideError);
pyo3::import_exception!(abide._errors, InvalidError);

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(hook, module)?)?;
    module.add_class::<Engine>()
}

#[pyfunction]
fn hook(py: Python<'_>, options: &str, payload: &[u8]) -> PyResult<Option<String>> {
    detached(py, || crate::hook::answer(options, payload))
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
        model: Option<Py<PyAny>>,
        reword: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let [judge, approver, event_sink, model, reword] =
            [judge, approver, event_sink, model, reword].map(|function| function.map(bind));
        detached(py, || {
            engine::Engine::new(
                options,
                Callbacks {
                    judge,
                    approver,
                    event_sink,
                    model,
                    reword,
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

    fn read(&self, py: Python<'_>, reader: Py<PyAny>, layer: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.read(bind(reader), layer))
    }

    fn read_by(
        &self,
        py: Python<'_>,
        name: &str,
        layer: Option<&str>,
        timeout_ms: Option<u32>,
    ) -> PyResult<String> {
        detached(py, || self.0.read_by(name, layer, timeout_ms))
    }

    fn compile(&self, py: Python<'_>, layer: Option<&str>, save: bool) -> PyResult<String> {
        detached(py, || self.0.compile(layer, save))
    }

    fn prove(&self, py: Python<'_>, layer: Option<&str>) -> PyResult<String> {
        detached(py, || self.0.prove(layer))
    }

    fn plain_words(&self, py: Python<'_>, rule: &str) -> PyResult<String> {
        detached(py, || self.0.plain_words(rule))
    }

    fn root(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || self.0.root())
    }

    fn check_message(&self, py: Python<'_>, message: &str) -> PyResult<String> {
        detached(py, || self.0.check_message(message))
    }

    fn handle_hook(&self, py: Python<'_>, host: &str, payload: &[u8]) -> PyResult<Option<String>> {
        detached(py, || self.0.handle_hook(host, payload))
    }

    fn lift(&self, py: Python<'_>, lift: &str, session: Option<&str>) -> PyResult<()> {
        detached(py, || self.0.lift(lift, session))
    }

    fn switch_mode(&self, py: Python<'_>, mode: &str) -> PyResult<()> {
        detached(py, || self.0.switch_mode(mode))
    }

    fn grants(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || self.0.grants())
    }

    fn trust(&self, py: Python<'_>, grants: &str) -> PyResult<()> {
        detached(py, || self.0.trust(grants))
    }

    fn events(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || self.0.events())
    }

    fn log(&self, py: Python<'_>, event: &str) -> PyResult<()> {
        detached(py, || self.0.log(event))
    }

    fn adopt_repository(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, || self.0.adopt_repository())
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

/// `function` starts the work, and returns a function that waits for its text.
fn bind(function: Py<PyAny>) -> Callback {
    Box::new(move |request: &str| -> Pending {
        let wait = Python::attach(|py| function.call1(py, (request,)));
        Box::new(move || {
            Python::attach(|py| {
                let reply = wait.and_then(|wait| wait.call0(py)?.extract::<String>(py));
                reply.map_err(|error| error.to_string())
            })
        })
    })
}
