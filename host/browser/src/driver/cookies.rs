//! What a request from the host needs in order to count as the logged-in user's.

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide::cdp::browser_protocol::network::{
    CookieParam, CookieSameSite, GetCookiesParams, SetCookiesParams, TimeSinceEpoch,
};
use cookie::time::OffsetDateTime;
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use url::Url;

use super::Driver;
use crate::{Ability, Result};

/// The headers that the browser would send to a URL. They must never reach a plugin.
#[derive(Clone)]
pub struct Credentials {
    /// The `Cookie` header, if there are any.
    pub cookie: Option<String>,
    /// The `User-Agent` header.
    pub user_agent: String,
}

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    name: String,
    value: String,
}

impl Driver {
    /// The headers for a request that reads or, with `writes`, may change something.
    pub async fn credentials(&self, url: &Url, writes: bool) -> Result<Credentials> {
        let ability = if writes { Ability::FetchWrite } else { Ability::Fetch };
        self.0.scope.require(ability)?;
        self.0.scope.require_origin(Some(url))?;
        self.0.browser.options().require_allowed(url)?;
        self.run(ability, |turn| async move {
            let jar = turn.channel.send_for::<Jar, _>(GetCookiesParams { urls: Some(vec![url.to_string()]) });
            let (jar, version) = tokio::try_join!(jar, turn.live.root.send(GetVersionParams::default()))?;
            let pairs: Vec<String> =
                jar.cookies.iter().map(|Pair { name, value }| format!("{name}={value}")).collect();
            Ok(Credentials {
                cookie: (!pairs.is_empty()).then(|| pairs.join("; ")),
                user_agent: version.user_agent,
            })
        })
        .await
    }

    /// Gives the browser the `Set-Cookie` headers of a response, so that a renewed login stays the user's.
    pub async fn store_cookies(&self, url: &Url, set_cookie: &[String]) -> Result<()> {
        self.0.scope.require_origin(Some(url))?;
        self.run(Ability::Fetch, |turn| async move {
            for cookie in set_cookie.iter().filter_map(|header| cookie_from(url, header)) {
                // The browser refuses a malformed cookie, as it would from a server.
                let _ = turn.channel.send(SetCookiesParams::new(vec![cookie])).await;
            }
            Ok(())
        })
        .await
    }
}

fn cookie_from(url: &Url, header: &str) -> Option<CookieParam> {
    let cookie = Cookie::parse(header).ok()?;
    // The protocol would set a cookie for any domain, where a server may only name its own.
    let host = format!(".{}", url.host_str()?);
    let domain = cookie.domain().map(|domain| format!(".{}", domain.to_lowercase()));
    if domain.as_ref().is_some_and(|domain| !host.ends_with(domain)) {
        return None;
    }
    let expires = cookie
        .max_age()
        .map(|age| OffsetDateTime::now_utc().saturating_add(age))
        .or(cookie.expires_datetime());
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    Some(CookieParam {
        url: Some(url.to_string()),
        domain: domain.filter(|_| url.domain().is_some()),
        path: Some(cookie.path().or(folder).unwrap_or("/").to_owned()),
        secure: cookie.secure(),
        http_only: cookie.http_only(),
        same_site: cookie.same_site().map(|same_site| match same_site {
            SameSite::Strict => CookieSameSite::Strict,
            SameSite::Lax => CookieSameSite::Lax,
            SameSite::None => CookieSameSite::None,
        }),
        expires: expires.map(|time| TimeSinceEpoch::new(time.unix_timestamp().max(1) as f64)),
        ..CookieParam::new(cookie.name(), cookie.value())
    })
}
