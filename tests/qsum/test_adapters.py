"""LangChain and MCP, against their real libraries."""

import asyncio
import json
import sys

import pytest


def test_the_langchain_compressor_keeps_what_answers(bees):
    pytest.importorskip("langchain_core")
    from langchain_core.documents import Document

    from spacy_qsum.langchain import AnswerCompressor

    documents = [Document(text, metadata={"n": n}) for n, text in enumerate(bees.split("\n\n"))]
    compressor = AnswerCompressor(words=40)
    kept = compressor.compress_documents(documents, "When is the honey harvest?")
    assert "late July" in kept[0].page_content and kept[0].metadata["n"] == 15
    assert sum(len(document.page_content.split()) for document in kept) <= 40
    assert compressor.compress_documents(documents, "What is a mortgage?") == []
    assert compressor.compress_documents([], "honey") == []


def test_an_agent_lists_outlines_reads_and_asks(reports, bees, tmp_path):
    mcp = pytest.importorskip("mcp")
    (long := tmp_path / "long.txt").write_text(bees * 6, "utf-8")
    (secret := tmp_path / "secret.txt").write_text("The code is 1234.")
    arguments = ["-m", "spacy", "qsum", "mcp", str(reports), str(long)]
    inquiry = str(reports / "inquiry.md")

    async def session():
        server = mcp.StdioServerParameters(command=sys.executable, args=arguments)
        async with (
            mcp.stdio_client(server, sys.__stderr__) as streams,
            mcp.ClientSession(*streams) as client,
        ):
            await client.initialize()

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return None if result.is_error else json.loads(result.content[0].text)

            assert len((await client.list_tools()).tools) == 4
            assert inquiry in [row["name"] for row in (await call("list_documents"))["documents"]]
            sections = (await call("get_outline", document=inquiry))["sections"]
            cause = next(row["section"] for row in sections if row["title"].startswith("Cause"))
            assert "washed" in (await call("read_section", document=inquiry, section=cause))["text"]
            answer = await call("ask", question="Why did the dam fail?")
            assert answer["sentences"][0]["source"] == inquiry
            parts = [await call("read_section", document=str(long))]
            while offset := parts[-1]["next_offset"]:
                parts.append(await call("read_section", document=str(long), offset=offset))
            assert len(parts) > 1 and "".join(part["text"] for part in parts) == bees * 6
            assert await call("read_section", document=str(secret)) is None
            assert await call("read_section", document=inquiry, section=99) is None
            assert await call("ask", question="dam", words=10**6) is None

    asyncio.run(asyncio.wait_for(session(), 240))
