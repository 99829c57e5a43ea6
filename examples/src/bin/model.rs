//! Your own model for the rules that need understanding. Abide masks secrets, splits long changes and caches answers.

use abide::{Change, Engine, ModelBackend, ModelError, ModelRequest, async_trait};

const RULES: &str = "- Never show a raw error to a customer.\n";

const CODE: &str = "const password = \"hunter2-x9\";\nresponse.send(error.stack);\n";

struct HouseModel;

#[async_trait]
impl ModelBackend for HouseModel {
    fn name(&self) -> String {
        "house-model-1".into()
    }

    /// A real one would send each question with the diff, and read the probability of "yes".
    async fn ask(&self, request: &ModelRequest) -> Result<Vec<f64>, ModelError> {
        println!("the model is shown:\n{}", request.diff);
        let probability = if request.diff.contains("error.stack") {
            0.9
        } else {
            0.1
        };
        Ok(vec![probability; request.questions.len()])
    }
}

fn main() -> Result<(), abide::Error> {
    let engine = Engine::builder()
        .instructions("AGENTS.md", RULES)
        .model(HouseModel)
        .build()?;

    for round in ["first", "second"] {
        let report = engine
            .blocking()
            .check(&Change::created("src/pay.ts", CODE));
        for verdict in report.verdicts() {
            let rule = report.rule(verdict).map_or("", |rule| &rule.text);
            println!("{round} check, probability {}: {rule}", verdict.probability);
        }
    }
    Ok(())
}
