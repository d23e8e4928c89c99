// What banners say. Labels are matched in lower case, without the punctuation at their ends.

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "iu");
}

/** The refusal buttons of consent platforms, whatever their language. */
export const VENDOR_DECLINE = [
  "#onetrust-reject-all-handler",
  ".ot-pc-refuse-all-handler",
  "#CybotCookiebotDialogBodyButtonDecline",
  "#didomi-notice-disagree-button",
  ".didomi-continue-without-agreeing",
  "[data-testid=uc-deny-all-button]",
  ".sp_choice_type_13",
  ".sp_choice_type_REJECT_ALL",
  "#truste-consent-required",
  "#tarteaucitronAllDenied2",
  ".cky-btn-reject",
  ".klaro .cn-decline",
  "#cc-main [data-role=necessary]",
  ".orejime-Banner-declineButton",
  ".cmplz-deny",
  ".fc-cta-do-not-consent",
  ".iubenda-cs-reject-btn",
  ".osano-cm-denyAll",
].join(", ");

const COOKIES = "(cookie|kakor|eväste|ciasteczk|çerez|sütik|куки|クッキー|쿠키)";
const USES =
  "(\\bus(e|es|ing)\\b|\\bsets?\\b|stor(e|es|ing)|accept|allow|consent|necessary|essential|verwend|nutz|setz|utili[sz]|" +
  "usa(mos)?\\b|gebruik|använd|bruger|bruker|käyt|używ|wykorzyst|použív|kullan|használ|использ|使用|사용)";

/** Not as the name of a document, to which any form links. */
export const MENTIONS_PRIVACY = anyOf("privacy(?! (policy|notice|statement))", "datenschutz(?!erkl|richt|best|hinw)");

export const MENTIONS_COOKIES = anyOf(COOKIES, "track(ing|ers)", "traceurs");

/** A statement, since "Cookie policy" in a footer, or a recipe, is no banner. */
export const ABOUT_COOKIES = anyOf(
  `${USES}[^.?!\\n]{0,60}${COOKIES}`,
  `${COOKIES}[^.?!\\n]{0,40}(${USES}|\\b(help|to improve|on this (web)?site)\\b)`,
  "(value|respect|care about) your privacy",
  "we and our (\\d+ )?partners",
  "(wir und unsere|nous et nos) (\\d+ )?partn?e",
  "information on (a|your) device",
  "(change|withdraw|revoke) your consent",
  "third.party (applications|services|scripts).{0,80}(choose|consent|enable)",
);

export const DECLINE = anyOf(
  "^(i )?(reject|decline|deny|refuse|disagree|disallow|opt.?out)\\b",
  "^(i )?(do not|don't) (accept|agree|allow|consent)",
  "^(no|nein|non|nee|nej)(,? (thanks?( you)?|danke|merci|gracias|grazie|bedankt|tack))?$",
  "(continue|proceed) without (accept|agree|allow|consent|cookies|track)",
  "only (the )?(strictly )?(necessary|essential|required|functional)",
  "(necessary|essential|required)( cookies)? only",
  "^(accept|allow|use) (strictly )?(necessary|essential|required)( cookies)?$",
  "^(notwendige|essen[zt]ielle|erforderliche)( cookies)? (akzeptieren|zulassen|erlauben)",
  "ablehnen|lehne ab|verweigern|nicht (akzeptieren|zustimmen)|nur (technisch )?(notwendig|essen[zt]iell|erforderlich)|ohne (einwilligung|zustimmung)",
  "refuser|je refuse|rejeter|sans accepter|(uniquement|seulement) .*(nécessaires|essentiels)",
  "rechazar|descartar|denegar|sin aceptar|s[oó]lo .*(necesarias|esenciales|necessari)|rifiut|senza accettare|rejeitar|recusar",
  "weiger|wijs af|afwijzen|alleen (noodzakelijk|functione)|avvisa|neka|endast nödvändiga|afvis|avvis|avslå|kun nødvendige",
  "hylkää|vain välttämättöm|odrzu|odmawiam|odmítnout|elutasít|reddet|отклонить|拒否|拒绝|拒絕|거부",
);

/** "Reject and subscribe" leads to a checkout. */
export const NOT_FREE = anyOf("subscri|\\bpay\\b|abonn|suscrib|abbona");

/** These only show that a box is a banner. Closing one often counts as consent. */
export const ACCEPT = anyOf(
  "^(close|dismiss|continue)$",
  "^(yes,? )?(i )?(accept|agree|allow|consent|understand|got it|(that's )?(ok(ay)?|fine)$)",
  "akzeptieren|zustimmen|einverstanden|accepte|aceptar|accett|aceitar|akkoord|godkänn|godta|hyväksy|akceptuj|принять|同意|동의",
);

/** Switches to leave on: they cannot be refused, or are refusals themselves. */
export const NOT_OPTIONAL = anyOf("^(strictly )?(necessary|essential|required)", "do not sell|opt.?out");

/** The radio button that refuses one purpose. */
export const OFF = anyOf("^(off|no|disabled?|aus|inactive)\\b", DECLINE.source);

export const MANAGE = anyOf(
  "manage|settings|preferences|customi[sz]e|options|choose|choices|purposes",
  "einstellungen|anpassen|paramétrer|personnaliser|gérer|configurar|personaliz|instellingen|inställningar|ustawienia",
);

export const SAVE = anyOf(
  "^(save|confirm|apply|submit)\\b(?!.*\\b(all|accept|agree)\\b)",
  "^(allow|accept) (my )?select",
  "speichern|auswahl (bestätigen|erlauben)|enregistrer|valider|guardar|confirmar|salva|opslaan|spara|zapisz",
);
