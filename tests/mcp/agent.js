// A scripted agent for quire run: agent.js CALLS [CONFIG]. It makes each call, then waits for its input to end.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [calls, config = process.env.QUIRE_MCP_CONFIG] = process.argv.slice(2);
const client = new Client({ name: "agent", version: "1" });
await client.connect(new StdioClientTransport(JSON.parse(readFileSync(config, "utf8")).mcpServers.quire));
for (const [name, args] of JSON.parse(calls)) {
  if ((await client.callTool({ name, arguments: args })).isError) process.exitCode = 3;
}
await text(process.stdin);
await client.close();
