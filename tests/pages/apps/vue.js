// The same small shop as react.jsx, so that one set of tests runs on both.
import { createApp, reactive, ref, watch, watchEffect } from "vue";
import { createRouter, createWebHistory } from "vue-router";

const Remote = {
  props: ["path"],
  setup(props) {
    const text = ref("Loading");
    watchEffect(async () => {
      text.value = await (await fetch(props.path)).json();
    });
    return { text };
  },
  template: "<p>{{ text }}</p>",
};

const Home = {
  setup() {
    const form = reactive({ name: "old", code: "", plan: "Free", born: "", volume: "10", news: false });
    const [query, settled, shown] = [ref(""), ref(""), ref("")];
    watch(query, (text, _, onCleanup) => {
      const timer = setTimeout(() => {
        settled.value = text;
      }, 300);
      onCleanup(() => clearTimeout(timer));
    });
    return { form, query, settled, shown, tasks: ref(["Wash", "Cook", "Shop"]), note: window.note };
  },
  template: `<main>
    <Remote path="/api?say=Welcome back" />
    <label>Name <input v-model="form.name"></label>
    <label>Code <input :value="form.code" @input="form.code = $event.target.value.toUpperCase()"></label>
    <label>Plan <select v-model="form.plan"><option>Free</option><option>Pro</option></select></label>
    <label>Born <input type="date" v-model="form.born"></label>
    <label>Volume <input type="range" v-model="form.volume"></label>
    <label>News <input type="checkbox" v-model="form.news"></label>
    <button @click="note(form)">Save</button>
    <label>Search <input v-model="query"></label>
    <Remote v-if="settled" :path="'/api?say=Found ' + settled" />
    <RouterLink to="/reports">Reports</RouterLink>
    <button @click="shown = 'orders'">Orders</button>
    <button @click="shown = 'rows'">Transition</button>
    <div @click="note('plain')">Plain handler</div>
    <Remote v-if="shown === 'orders'" path="/api?say=Three orders" />
    <component is="style">.v-leave-active { transition: opacity .25s } .v-leave-to { opacity: 0 }</component>
    <Transition mode="out-in">
      <ul v-if="shown === 'rows'"><li v-for="n in 80">Row {{ n - 1 }}</li></ul>
      <p v-else>No rows</p>
    </Transition>
    <button v-for="task in tasks" :key="task" @click="tasks = tasks.filter(other => other !== task)">{{ task }}</button>
  </main>`,
};

const routes = [
  { path: "/", component: Home },
  { path: "/reports", component: () => import("./vue-reports.js") },
];

createApp({ template: "<RouterView />" })
  .component("Remote", Remote)
  .use(createRouter({ history: createWebHistory(), routes }))
  .mount("#app");
