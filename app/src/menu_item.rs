//! Something that the user can choose in a menu, a picker or a notice.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use icondata_core::Icon;

/// Finds items for what has been typed into a picker.
pub type ItemSearch = Arc<dyn Fn(String) -> LocalBoxFuture<'static, Vec<MenuItem>> + Send + Sync>;

#[derive(Clone)]
pub struct MenuItem {
    pub label: String,
    /// Shown after the label. A picker searches it too.
    pub detail: String,
    pub icon: Option<Icon>,
    pub is_detail_a_warning: bool,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            label: label.into(),
            detail: String::new(),
            icon: None,
            is_detail_a_warning: false,
            run: Arc::new(run),
        }
    }

    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }

    /// Sets a detail that is shown as a warning.
    pub fn warning(mut self, warning: impl Into<String>) -> Self {
        self.is_detail_a_warning = true;
        self.detail(warning)
    }
}
