// Serves the nocodb package on loopback. The package has no launcher of its own.
const express = require("express");
const { Noco } = require("nocodb");

const app = express();
const server = app.listen(Number(process.env.PORT), "127.0.0.1", async () => {
  app.use(await Noco.init({}, server, app));
});
