export default function Reports({ Remote }) {
  return <Remote path="/api?say=Sales are up" />;
}
