//! A page in headless Chromium, worked through WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// WebDriver's keys. Control stays down until it is released.
pub const CONTROL: char = '\u{E009}';
pub const RELEASE: char = '\u{E000}';

pub struct Browser {
    driver: Child,
    /// The address that commands are sent under.
    base: String,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut browser = Self { driver: driver.expect("install Chromium and ChromeDriver"), base: String::new() };
        let lines = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines();
        let port =
            lines.map(Result::unwrap).find_map(|line| Some(line.split_once("successfully on port ")?.1.to_owned()));
        browser.base = format!("http://127.0.0.1:{}/session", port.unwrap().trim_end_matches('.'));

        // Chromium's sandbox cannot start in a container, and the page is our own.
        let args = ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-component-update"];
        let opened =
            browser.post("", json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": args } } } }));
        browser.base += &format!("/{}", opened["sessionId"].as_str().unwrap());
        browser.post("/url", json!({ "url": format!("file://{}", page.display()) }));
        browser
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn type_in(&self, selector: &str, keys: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({ "text": keys }));
    }

    /// A JavaScript expression of `it`, for each element that matches and can be seen.
    pub fn each<T: DeserializeOwned>(&self, selector: &str, expression: &str) -> Vec<T> {
        let seen = "[...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())";
        let script = format!("return {seen}.map((it) => {expression})");
        serde_json::from_value(self.post("/execute/sync", json!({ "script": script, "args": [selector] }))).unwrap()
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    fn post(&self, command: &str, body: Value) -> Value {
        let request = ureq::post(format!("{}{command}", self.base)).config().proxy(None).http_status_as_error(false);
        let mut response = request.build().send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
        assert!(response.status().is_success(), "{answer}");
        answer["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = ureq::delete(&self.base).config().proxy(None).build().call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
