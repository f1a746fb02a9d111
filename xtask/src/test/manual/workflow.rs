//! The commands of a GitHub Actions workflow, as a shell script.

use anyhow::{Context, Result, ensure};
use yaml_rust2::{Yaml, YamlLoader};

/// Each `run` gets its step's `env`, in a subshell. A secret is the file of its name in `$SECRETS`.
pub fn script(workflow: &str) -> Result<String> {
    let documents = YamlLoader::load_from_str(workflow)?;
    let jobs = documents.first().and_then(|it| it["jobs"].as_hash()).context("it has no jobs")?;
    let mut script = String::new();
    for step in jobs.values().flat_map(|job| job["steps"].clone()) {
        let Some(commands) = step["run"].as_str() else { continue };
        let variables = step["env"].as_hash().into_iter().flatten();
        let exports =
            variables.map(|(name, value)| export(name, value)).collect::<Result<String>>()?;
        script += &format!("(\nexport GITHUB_RUN_NUMBER=7\n{exports}{commands}\n)\n");
    }
    ensure!(!script.is_empty(), "it runs nothing");
    Ok(script)
}

fn export(name: &Yaml, value: &Yaml) -> Result<String> {
    let (name, value) = name.as_str().zip(value.as_str()).context("a variable is not a string")?;
    let value = match value.strip_prefix("${{ secrets.").and_then(|it| it.strip_suffix(" }}")) {
        Some(secret) => format!("$(cat \"$SECRETS/{secret}\")"),
        None => shlex::try_quote(value)?.into(),
    };
    Ok(format!("{name}={value}\nexport {name}\n"))
}
