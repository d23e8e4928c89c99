export default { template: `<Remote path="/api?say=Sales are up" />` };
