// The same small shop as vue.js, so that one set of tests runs on both.
import { lazy, Suspense, useEffect, useState, useTransition } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";

const Reports = lazy(() => import("./react-reports.jsx"));
const get = (path) => fetch(path).then((response) => response.json());
const towns = Array.from({ length: 80 }, (_, n) => ({ value: n, label: `Town ${n}` }));

function Profile() {
  const [form, setForm] = useState({ name: "old", code: "", plan: "Free", born: "", volume: "10", news: false });
  const bind = (key, format = (value) => value) => ({
    value: form[key],
    onChange: (event) => setForm({ ...form, [key]: format(event.target.value) }),
  });
  return (
    <section>
      <label>Name <input {...bind("name")} /></label>
      <label>Code <input {...bind("code", (value) => value.toUpperCase())} /></label>
      <label>Plan <select {...bind("plan")}><option>Free</option><option>Pro</option></select></label>
      <label>Born <input type="date" {...bind("born")} /></label>
      <label>Volume <input type="range" {...bind("volume")} /></label>
      <label>
        News <input type="checkbox" checked={form.news} onChange={() => setForm({ ...form, news: !form.news })} />
      </label>
      <button type="button" onClick={() => window.note(form)}>Save</button>
    </section>
  );
}

function Remote({ path }) {
  const [text, setText] = useState("Loading");
  useEffect(() => void get(path).then(setText), [path]);
  return <p>{text}</p>;
}

function Search() {
  const [query, setQuery] = useState("");
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(setSettled, 300, query);
    return () => clearTimeout(timer);
  }, [query]);
  return (
    <section>
      <label>Search <input value={query} onChange={(event) => setQuery(event.target.value)} /></label>
      {settled && <Remote path={`/api?say=Found ${settled}`} />}
    </section>
  );
}

// Slow enough that React renders the list in many slices.
function SlowRow({ n }) {
  for (const end = performance.now() + 2; performance.now() < end; );
  return <li>Row {n}</li>;
}

function App() {
  const [route, setRoute] = useState("/");
  const [shown, setShown] = useState("");
  const [tasks, setTasks] = useState(["Wash", "Cook", "Shop"]);
  const [, startTransition] = useTransition();
  const openReports = (event) => {
    event.preventDefault();
    history.pushState(null, "", "/reports");
    setRoute("/reports");
  };
  if (route === "/reports") return <Suspense fallback="Loading"><Reports Remote={Remote} /></Suspense>;
  return (
    <main>
      <Remote path="/api?say=Welcome back" />
      <Profile />
      <Search />
      <a href="/reports" onClick={openReports}>Reports</a>
      <button type="button" onClick={() => setShown("orders")}>Orders</button>
      <button type="button" onClick={() => startTransition(() => setShown("rows"))}>Transition</button>
      <div onClick={() => window.note("plain")}>Plain handler</div>
      {shown === "orders" && <Remote path="/api?say=Three orders" />}
      {shown === "rows" && <ul>{towns.map(({ value }) => <SlowRow key={value} n={value} />)}</ul>}
      {tasks.map((task) => (
        <button type="button" key={task} onClick={() => setTasks(tasks.filter((other) => other !== task))}>{task}</button>
      ))}
      <Select aria-label="Town" options={towns} menuPortalTarget={document.body} onChange={({ label }) => window.note(label)} />
      <AsyncSelect
        aria-label="Customer"
        loadOptions={async (text) => [{ value: text, label: await get(`/api?say=${text}`) }]}
        onChange={({ label }) => window.note(label)}
      />
    </main>
  );
}

createRoot(document.getElementById("app")).render(<App />);
